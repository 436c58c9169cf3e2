//go:build linux && cgo

// Connecting through the RDMA connection manager. Events are fetched after nd_sleep, and only Soft-iWARP's
// connect waits.
#include "link.h"

#include <signal.h>

static struct sockaddr *to_sockaddr(const struct nd_address *address, struct sockaddr_storage *storage)
{
	memset(storage, 0, sizeof *storage);
	if (address->version == 4) {
		struct sockaddr_in *in = (void *)storage;
		in->sin_family = AF_INET;
		in->sin_port = htobe16(address->port);
		memcpy(&in->sin_addr, address->ip, 4);
	} else if (address->version == 6) {
		struct sockaddr_in6 *in6 = (void *)storage;
		in6->sin6_family = AF_INET6;
		in6->sin6_port = htobe16(address->port);
		in6->sin6_scope_id = address->scope;
		memcpy(&in6->sin6_addr, address->ip, 16);
	} else {
		return NULL;
	}
	return (struct sockaddr *)storage;
}

static int create_channel(struct nd_link *link)
{
	errno = 0;
	if (!(link->events = LIB(rdma_create_event_channel)()))
		return nd_errno();
	return nd_set_nonblocking(link->events->fd);
}

int nd_create_id(struct nd_link *link)
{
	int rc = create_channel(link);
	return rc ? rc : nd_result(LIB(rdma_create_id)(link->events, &link->id, NULL, RDMA_PS_TCP));
}

int nd_bind(struct nd_link *link, const struct nd_address *local)
{
	struct sockaddr_storage storage;
	struct sockaddr *address = to_sockaddr(local, &storage);
	return address ? nd_result(LIB(rdma_bind_addr)(link->id, address)) : EINVAL;
}

int nd_listen(struct nd_link *link, int backlog)
{
	return nd_result(LIB(rdma_listen)(link->id, backlog));
}

// Takes a listener's request over, with an event channel of its own. The link owns it even on failure.
int nd_adopt(struct nd_link *link, void *request)
{
	link->id = request;
	int rc = create_channel(link);
	return rc ? rc : nd_result(LIB(rdma_migrate_id)(link->id, link->events));
}

int nd_discard(void *request)
{
	return nd_result(LIB(rdma_destroy_id)(request));
}

int nd_resolve_addr(struct nd_link *link, const struct nd_address *source, const struct nd_address *remote, int ms)
{
	struct sockaddr_storage from, to;
	if (!remote->version)
		return EDESTADDRREQ;
	return nd_result(LIB(rdma_resolve_addr)(link->id, to_sockaddr(source, &from), to_sockaddr(remote, &to), ms));
}

int nd_resolve_route(struct nd_link *link, int ms)
{
	return nd_result(LIB(rdma_resolve_route)(link->id, ms));
}

int nd_set_ack_timeout(struct nd_link *link, uint8_t exponent)
{
	return nd_result(
		LIB(rdma_set_option)(link->id, RDMA_OPTION_ID, RDMA_OPTION_ID_ACK_TIMEOUT, &exponent, sizeof exponent));
}

static void do_nothing(int number)
{
	(void)number;
}

// Names a signal that ends the calling thread's system call with EINTR. Go's own handlers restart the call.
int nd_allow_interrupt(int *number)
{
	struct sigaction action = {.sa_handler = do_nothing, .sa_flags = SA_ONSTACK};
	sigset_t only;
	*number = SIGRTMAX - 1;
	sigemptyset(&only);
	sigaddset(&only, *number);
	return sigaction(*number, &action, NULL) || sigprocmask(SIG_UNBLOCK, &only, NULL) ? errno : 0;
}

int nd_establish(struct nd_link *link, const struct nd_params *params, int accept)
{
	struct rdma_conn_param conn = {
		.private_data = params->private_len ? params->private_data : NULL,
		.private_data_len = params->private_len,
		.responder_resources = nd_min(params->responder_resources, link->max_responder),
		.initiator_depth = nd_min(params->initiator_depth, link->max_initiator),
		.retry_count = params->retry_count,
		.rnr_retry_count = params->rnr_retry_count,
	};
	return nd_result(accept ? LIB(rdma_accept)(link->id, &conn) : LIB(rdma_connect)(link->id, &conn));
}

// Returns EAGAIN when there is no event.
int nd_next_event(struct nd_link *link, struct nd_event *event)
{
	struct rdma_cm_event *got;
	if (!link->events)
		return EAGAIN;
	if (LIB(rdma_get_cm_event)(link->events, &got))
		return nd_errno();
	*event = (struct nd_event){.kind = got->event, .status = got->status,
				   .responder_resources = got->param.conn.responder_resources,
				   .initiator_depth = got->param.conn.initiator_depth};
	if (got->event == RDMA_CM_EVENT_CONNECT_REQUEST)
		event->request = got->id;
	if (got->param.conn.private_data) {
		event->private_len = got->param.conn.private_data_len;
		memcpy(event->private_data, got->param.conn.private_data, event->private_len);
	}
	return nd_result(LIB(rdma_ack_cm_event)(got));
}
