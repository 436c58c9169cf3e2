//go:build linux && cgo

// The hot path of the traffic tests: whole runs of messages in one call from Go. See Flow in types.go.
#include "link.h"

// How long a busy flow stays in C before Go may look at its context.
enum { SLICE_NS = 50 * 1000 * 1000 };

// A sink grants a credit for each half window of Sends. iWARP has no receiver-not-ready retry:
// a Send that finds no receive ends the connection.
static uint64_t credit_size(const struct nd_flow *flow)
{
	return flow->window / 2;
}

int nd_post_receives(struct nd_link *link, struct nd_flow *flow)
{
	struct ibv_sge sge = {.addr = flow->in, .length = flow->in_length, .lkey = flow->lkey};
	struct ibv_recv_wr wr[ND_BATCH], *bad;
	while (flow->unposted_recvs) {
		int n = nd_min(flow->unposted_recvs, ND_BATCH);
		for (int i = 0; i < n; i++)
			wr[i] = (struct ibv_recv_wr){.next = i + 1 < n ? &wr[i + 1] : NULL, .sg_list = &sge, .num_sge = 1};
		int rc = nd_result(OPS(link->qp).post_recv(link->qp, wr, &bad));
		if (rc)
			return rc;
		flow->unposted_recvs -= n;
	}
	return 0;
}

// Posts n equal requests with one doorbell. Only the last one is signalled, and its ID stands for all.
static int post_chain(struct nd_link *link, struct nd_flow *flow, int operation, uint32_t size, int n)
{
	static const enum ibv_wr_opcode opcodes[] = {
		[ND_SEND] = IBV_WR_SEND, [ND_WRITE] = IBV_WR_RDMA_WRITE, [ND_READ] = IBV_WR_RDMA_READ};
	struct ibv_sge sge = {.addr = operation == ND_READ ? flow->in : flow->out, .length = size, .lkey = flow->lkey};
	int flags = operation != ND_READ && size && size <= link->max_inline ? IBV_SEND_INLINE : 0;
	struct ibv_send_wr wr[ND_BATCH], *bad;

	for (int i = 0; i < n; i++)
		wr[i] = (struct ibv_send_wr){.next = &wr[i + 1], .sg_list = &sge, .num_sge = size > 0,
					     .opcode = opcodes[operation], .send_flags = flags,
					     .wr.rdma = {.remote_addr = flow->remote, .rkey = flow->rkey}};
	wr[n - 1].next = NULL;
	wr[n - 1].wr_id = n;
	wr[n - 1].send_flags |= IBV_SEND_SIGNALED;
	flow->posted += n;
	return nd_result(OPS(link->qp).post_send(link->qp, wr, &bad));
}

static int post_empty(struct nd_link *link, struct nd_flow *flow)
{
	return post_chain(link, flow, ND_SEND, 0, 1);
}

static int post_stream(struct nd_link *link, struct nd_flow *flow)
{
	// The window opens as messages complete, so that a slow path is not left with seconds of backlog.
	uint64_t window = 4 + flow->completed / 4;
	if (window > flow->window)
		window = flow->window;
	uint64_t chain = nd_min(window / 4 + 1, ND_BATCH);
	uint64_t limit = flow->count;
	if (flow->operation == ND_SEND && limit > flow->window + flow->credits * credit_size(flow))
		limit = flow->window + flow->credits * credit_size(flow);

	int rc = 0;
	while (!rc && flow->posted < limit && flow->posted - flow->completed + chain <= window)
		rc = post_chain(link, flow, flow->operation, flow->size,
				limit - flow->posted < chain ? limit - flow->posted : chain);
	return rc;
}

// Whether all that the leading end sent has been answered, so that the next flow finds empty queues.
static int settled(const struct nd_flow *flow)
{
	if (flow->role == ND_PING)
		return flow->received == flow->posted;
	return flow->completed == flow->posted &&
	       (flow->operation != ND_SEND || flow->credits >= flow->posted / credit_size(flow));
}

static int lead(struct nd_link *link, struct nd_flow *flow)
{
	if (flow->marked)
		return 0;
	if (flow->posted >= flow->count ||
	    (flow->duration_ns && flow->posted && flow->progress_ns - flow->started_ns >= flow->duration_ns))
		flow->closing = 1;
	if (flow->closing) {
		if (!settled(flow))
			return 0;
		flow->marked = 1;
		flow->elapsed_ns = flow->progress_ns - flow->started_ns;
		return post_empty(link, flow);
	}
	if (flow->role == ND_STREAM)
		return post_stream(link, flow);
	if (!settled(flow) || flow->posted - flow->completed >= flow->window)
		return 0;
	flow->pinged_ns = nd_now();
	return post_chain(link, flow, ND_SEND, flow->size, 1);
}

static int post_due(struct nd_link *link, struct nd_flow *flow)
{
	int rc = 0;
	switch (flow->role) {
	case ND_SINK: // the receives first: a credit promises them
		rc = nd_post_receives(link, flow);
		while (!rc && flow->posted < flow->received / credit_size(flow))
			rc = post_empty(link, flow);
		return rc;
	case ND_ECHO:
		while (!rc && flow->posted < flow->received && flow->posted - flow->completed < flow->window)
			rc = post_chain(link, flow, ND_SEND, flow->size, 1);
		break;
	default:
		rc = lead(link, flow);
	}
	return rc ? rc : nd_post_receives(link, flow);
}

static void account(struct nd_flow *flow, const struct nd_completion *done, int64_t *round_trips)
{
	if (!done->recv) {
		flow->completed += done->id;
		return;
	}
	flow->unposted_recvs++;
	if (done->length) {
		if (flow->role == ND_PING && flow->received < flow->count)
			round_trips[flow->received] = flow->progress_ns - flow->pinged_ns;
		flow->received++;
		flow->bytes_received += done->length;
	} else if (flow->role == ND_STREAM) {
		flow->credits++;
	} else if (flow->role != ND_PING) {
		flow->marked = 1;
	}
}

int nd_run_flow(struct nd_link *link, struct nd_flow *flow, int64_t *round_trips)
{
	int64_t entered = nd_now();
	if (!flow->started_ns)
		flow->started_ns = flow->progress_ns = entered;

	for (;;) {
		if ((flow->post_errno = post_due(link, flow)))
			return ND_POST_FAILED;
		if (flow->marked && flow->completed == flow->posted)
			return 0;
		if (flow->progress_ns - entered > SLICE_NS && flow->role != ND_PING)
			return ND_WOKEN;

		struct nd_completion done[ND_BATCH];
		int count, rc = nd_reap(link, done, ND_BATCH, flow->spin_ns, &count);
		if (rc)
			return rc;
		int64_t now = nd_now();
		if (now - flow->progress_ns > flow->longest_gap_ns)
			flow->longest_gap_ns = now - flow->progress_ns;
		flow->progress_ns = now;
		for (int i = 0; i < count; i++) {
			if (done[i].status) {
				flow->failed = done[i];
				return ND_BAD_STATUS;
			}
			account(flow, &done[i], round_trips);
		}
		// A ping leaves between round trips, so that Go's time is in no sample.
		if (now - entered > SLICE_NS && flow->role == ND_PING && settled(flow))
			return ND_WOKEN;
	}
}
