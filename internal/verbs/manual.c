//go:build linux && cgo

// Connecting queue pairs by hand, without the connection manager.
#include "link.h"

enum { HOP_LIMIT = 64, MIN_RNR_TIMER = 12 /* 0.64 ms */ };

int nd_open_port(struct nd_link *link, const char *device, int port, int gid_index)
{
	struct ibv_device **list = LIB(ibv_get_device_list)(NULL);
	if (!list)
		return nd_errno();
	int rc = ENODEV;
	for (struct ibv_device **each = list; *each; each++) {
		if (strcmp((*each)->name, device))
			continue;
		errno = 0;
		link->opened = LIB(ibv_open_device)(*each);
		rc = link->opened ? 0 : nd_errno();
		break;
	}
	LIB(ibv_free_device_list)(list);
	link->port = port;
	link->gid_index = gid_index;
	return rc;
}

// Each end starts its packet sequence at its own queue pair number, which both ends know.
int nd_pair(struct nd_link *link, const struct nd_peer *peer, const struct nd_params *params)
{
	struct ibv_qp_attr attr = {
		.port_num = link->port,
		.pkey_index = peer->pkey_index,
		.qp_access_flags = IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_WRITE,
		.path_mtu = IBV_MTU_256,
		.dest_qp_num = peer->qpn,
		.rq_psn = peer->qpn,
		.sq_psn = link->qp->qp_num,
		.max_dest_rd_atomic = nd_min(params->responder_resources, link->max_responder),
		.max_rd_atomic = nd_min(params->initiator_depth, link->max_initiator),
		.min_rnr_timer = MIN_RNR_TIMER,
		.timeout = params->ack_timeout,
		.retry_cnt = params->retry_count,
		.rnr_retry = params->rnr_retry_count,
		.ah_attr = {.dlid = peer->lid, .sl = peer->service_level & 15, .port_num = link->port, .is_global = peer->global,
			    .grh = {.sgid_index = link->gid_index, .hop_limit = HOP_LIMIT,
				    .traffic_class = peer->traffic_class}},
	};
	memcpy(attr.ah_attr.grh.dgid.raw, peer->gid, 16);
	while (attr.path_mtu < IBV_MTU_4096 && 256 << attr.path_mtu <= peer->path_mtu)
		attr.path_mtu++;

	static const struct {
		enum ibv_qp_state state;
		int mask;
	} steps[] = {
		{IBV_QPS_INIT, IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS},
		{IBV_QPS_RTR, IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN | IBV_QP_MAX_DEST_RD_ATOMIC |
				      IBV_QP_MIN_RNR_TIMER},
		{IBV_QPS_RTS, IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY | IBV_QP_SQ_PSN | IBV_QP_MAX_QP_RD_ATOMIC},
	};
	for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
		attr.qp_state = steps[i].state;
		int rc = nd_result(LIB(ibv_modify_qp)(link->qp, &attr, IBV_QP_STATE | steps[i].mask));
		if (rc)
			return rc;
	}
	return 0;
}
