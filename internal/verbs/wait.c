//go:build linux && cgo

// Posting single requests, and waiting for completions, events and wakeups together.
#include "link.h"

#include <poll.h>
#include <sys/eventfd.h>

int nd_post(struct nd_link *link, int recv, uint64_t id, uint64_t address, uint32_t length, uint32_t lkey)
{
	// Some adapters read a length of 0 as 2 GiB, so an empty message has no element at all.
	struct ibv_sge sge = {.addr = address, .length = length, .lkey = lkey};
	if (recv) {
		struct ibv_recv_wr wr = {.wr_id = id, .sg_list = &sge, .num_sge = length > 0}, *bad;
		return nd_result(OPS(link->qp).post_recv(link->qp, &wr, &bad));
	}
	struct ibv_send_wr *bad, wr = {.wr_id = id, .sg_list = &sge, .num_sge = length > 0, .opcode = IBV_WR_SEND,
				       .send_flags = IBV_SEND_SIGNALED};
	return nd_result(OPS(link->qp).post_send(link->qp, &wr, &bad));
}

int nd_wake(struct nd_link *link)
{
	return eventfd_write(link->wake_fd, 1) ? errno : 0;
}

// Returns 0 when it is worth polling the completion queue again.
int nd_sleep(struct nd_link *link)
{
	enum { WAKE, COMPLETIONS, EVENTS };
	struct pollfd fds[] = {
		[WAKE] = {.fd = link->wake_fd, .events = POLLIN},
		[COMPLETIONS] = {.fd = link->armed ? link->channel->fd : -1, .events = POLLIN},
		[EVENTS] = {.fd = link->events ? link->events->fd : -1, .events = POLLIN},
	};
	if (poll(fds, sizeof fds / sizeof *fds, -1) < 0)
		return errno == EINTR ? 0 : errno;
	if (fds[WAKE].revents) {
		eventfd_t wakeups;
		eventfd_read(link->wake_fd, &wakeups);
		return ND_WOKEN;
	}
	if (fds[COMPLETIONS].revents) {
		struct ibv_cq *cq;
		void *unused;
		// A channel that is ready and has no event belongs to a device that was removed.
		if (LIB(ibv_get_cq_event)(link->channel, &cq, &unused))
			return errno == EAGAIN ? ENODEV : nd_errno();
		LIB(ibv_ack_cq_events)(cq, 1);
		link->armed = 0;
		return 0;
	}
	return ND_CM_EVENT;
}

// Waits for at least one completion. Completions come before the event that ended their connection.
int nd_reap(struct nd_link *link, struct nd_completion *done, int max, int64_t spin_ns, int *count)
{
	struct ibv_wc wc[ND_BATCH];
	int64_t spin_until = spin_ns ? nd_now() + spin_ns : 0;
	int rc = 0;

	while (!(*count = OPS(link->cq).poll_cq(link->cq, nd_min(max, ND_BATCH), wc))) {
		if (rc)
			return rc;
		if (spin_until && nd_now() < spin_until)
			continue;
		if (!link->armed) {
			// Poll once more after arming: a completion that came in between raises no event.
			if ((rc = nd_result(OPS(link->cq).req_notify_cq(link->cq, 0))))
				return rc;
			link->armed = 1;
		} else if ((rc = nd_sleep(link)) == ND_WOKEN) {
			return rc;
		}
	}
	if (*count < 0)
		return EIO;
	for (int i = 0; i < *count; i++)
		done[i] = (struct nd_completion){.id = wc[i].wr_id, .status = wc[i].status, .vendor_error = wc[i].vendor_err,
						 .length = wc[i].byte_len, .recv = !!(wc[i].opcode & IBV_WC_RECV)};
	return 0;
}
