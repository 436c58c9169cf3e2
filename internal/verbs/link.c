//go:build linux && cgo

// The life of a link: its queues, its memory and what it says about itself.
#include "link.h"

#include <fcntl.h>
#include <sys/eventfd.h>
#include <unistd.h>

// Enough for a latency test's messages to skip the adapter's DMA read.
enum { WANTED_INLINE = 64 };

int nd_set_nonblocking(int fd)
{
	return fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK) ? errno : 0;
}

int nd_new(struct nd_link **link)
{
	int fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (fd < 0)
		return errno;
	if (!(*link = calloc(1, sizeof **link))) {
		close(fd);
		return ENOMEM;
	}
	(*link)->wake_fd = fd;
	return 0;
}

// Destroys the queue pair, after which the device no longer touches registered memory.
int nd_stop(struct nd_link *link)
{
	if (!link->qp)
		return 0;
	if (link->id) {
		LIB(rdma_disconnect)(link->id);
		LIB(rdma_destroy_qp)(link->id);
	} else {
		LIB(ibv_destroy_qp)(link->qp);
	}
	link->qp = NULL;
	return 0;
}

int nd_free(struct nd_link *link)
{
	nd_stop(link);
	if (link->cq)
		LIB(ibv_destroy_cq)(link->cq);
	if (link->channel)
		LIB(ibv_destroy_comp_channel)(link->channel);
	int rc = link->pd ? nd_result(LIB(ibv_dealloc_pd)(link->pd)) : 0;
	if (link->id)
		LIB(rdma_destroy_id)(link->id);
	if (link->events)
		LIB(rdma_destroy_event_channel)(link->events);
	if (link->opened)
		LIB(ibv_close_device)(link->opened);
	close(link->wake_fd);
	free(link);
	return rc;
}

static struct ibv_context *context_of(struct nd_link *link)
{
	return link->id ? link->id->verbs : link->opened;
}

static int create_qp(struct nd_link *link, int send_depth, int recv_depth, uint32_t max_inline)
{
	struct ibv_qp_init_attr attr = {
		.send_cq = link->cq,
		.recv_cq = link->cq,
		.qp_type = IBV_QPT_RC,
		.cap = {.max_send_wr = send_depth, .max_recv_wr = recv_depth, .max_send_sge = 1, .max_recv_sge = 1,
			.max_inline_data = max_inline},
	};
	errno = 0;
	if (!link->id)
		link->qp = LIB(ibv_create_qp)(link->pd, &attr);
	else if (!LIB(rdma_create_qp)(link->id, link->pd, &attr))
		link->qp = link->id->qp;
	link->max_inline = max_inline;
	return link->qp ? 0 : nd_errno();
}

int nd_create_queues(struct nd_link *link, int send_depth, int recv_depth)
{
	struct ibv_context *context = context_of(link);
	struct ibv_device_attr device;
	if (!context)
		return ENODEV;
	int rc = nd_result(LIB(ibv_query_device)(context, &device));
	if (rc)
		return rc;
	// The connection manager's fields are one byte, in which 255 has a meaning of its own.
	link->max_responder = nd_min(device.max_qp_rd_atom, 254);
	link->max_initiator = nd_min(device.max_qp_init_rd_atom, 254);
	send_depth = nd_min(send_depth, device.max_qp_wr);
	recv_depth = nd_min(recv_depth, device.max_qp_wr);

	errno = 0;
	if (!(link->pd = LIB(ibv_alloc_pd)(context)) || !(link->channel = LIB(ibv_create_comp_channel)(context)) ||
	    !(link->cq = LIB(ibv_create_cq)(context, send_depth + recv_depth, NULL, link->channel, 0)))
		return nd_errno();
	if ((rc = nd_set_nonblocking(link->channel->fd)))
		return rc;
	// No query gives a device's inline limit: too much is refused.
	if (!create_qp(link, send_depth, recv_depth, WANTED_INLINE))
		return 0;
	return create_qp(link, send_depth, recv_depth, 0);
}

int nd_register(struct nd_link *link, void *memory, size_t size, int access, struct nd_region *region)
{
	errno = 0;
	struct ibv_mr *mr = LIB(ibv_reg_mr)(link->pd, memory, size, access);
	if (!mr)
		return nd_errno();
	*region = (struct nd_region){.handle = mr, .lkey = mr->lkey, .rkey = mr->rkey};
	return 0;
}

int nd_deregister(void *handle)
{
	return nd_result(LIB(ibv_dereg_mr)(handle));
}

static int mtu_bytes(int mtu)
{
	return mtu >= IBV_MTU_256 && mtu <= IBV_MTU_4096 ? 128 << mtu : 0;
}

static void describe_route(const struct rdma_route *route, struct nd_info *info)
{
	const struct rdma_addr *addr = &route->addr;
	if (addr->src_addr.sa_family == AF_INET) {
		info->local = (struct nd_address){.version = 4, .port = be16toh(addr->src_sin.sin_port)};
		memcpy(info->local.ip, &addr->src_sin.sin_addr, 4);
	} else if (addr->src_addr.sa_family == AF_INET6) {
		info->local = (struct nd_address){.version = 6, .port = be16toh(addr->src_sin6.sin6_port)};
		memcpy(info->local.ip, &addr->src_sin6.sin6_addr, 16);
	}
	memcpy(info->gid, addr->addr.ibaddr.sgid.raw, 16);
	info->pkey = be16toh(addr->addr.ibaddr.pkey);
	if (route->num_paths > 0 && route->path_rec) {
		info->path_mtu = mtu_bytes(route->path_rec->mtu);
		info->routed = 1;
		info->traffic_class = route->path_rec->traffic_class;
		info->service_level = route->path_rec->sl;
	}
}

// Once it is connected, the queue pair has the last word on the MTU and the GID.
static void describe_qp(struct ibv_qp *qp, struct nd_info *info)
{
	struct ibv_qp_attr attr = {0};
	struct ibv_qp_init_attr init;
	info->qpn = qp->qp_num;
	if (info->fabric == ND_IWARP ||
	    LIB(ibv_query_qp)(qp, &attr, IBV_QP_STATE | IBV_QP_AV | IBV_QP_PATH_MTU, &init) || attr.qp_state != IBV_QPS_RTS)
		return;
	info->path_mtu = mtu_bytes(attr.path_mtu);
	if (attr.ah_attr.is_global)
		info->gid_index = attr.ah_attr.grh.sgid_index;
}

// Fills in as much as has been selected so far.
int nd_describe(struct nd_link *link, struct nd_info *info)
{
	struct ibv_context *context = context_of(link);
	*info = (struct nd_info){.gid_index = -1, .read_depth = nd_min(link->max_responder, link->max_initiator)};
	if (link->id)
		describe_route(&link->id->route, info);
	if (!context)
		return 0;
	snprintf(info->device, ND_NAME_MAX, "%s", context->device->name);
	info->port = link->id ? link->id->port_num : link->port;

	struct ibv_port_attr port = {0};
	int rc = nd_result(LIB(ibv_query_port)(context, info->port, &port));
	if (rc)
		return rc;
	info->lid = port.lid;
	info->port_mtu = mtu_bytes(port.active_mtu);
	if (context->device->transport_type == IBV_TRANSPORT_IWARP)
		info->fabric = ND_IWARP;
	else
		info->fabric = port.link_layer == IBV_LINK_LAYER_ETHERNET ? ND_ROCE : ND_INFINIBAND;

	if (!link->id) {
		union ibv_gid gid;
		errno = 0;
		if (LIB(ibv_query_gid)(context, link->port, link->gid_index, &gid))
			return nd_errno();
		memcpy(info->gid, gid.raw, 16);
		info->gid_index = link->gid_index;
	}
	if (link->qp)
		describe_qp(link->qp, info);
	return 0;
}
