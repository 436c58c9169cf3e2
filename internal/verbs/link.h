// What the C files share: the libraries' entry points and the inside of a link.
#pragma once

#include "abi.h"
#include "shim.h"

#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define ND_VERBS_SYMBOLS(X) \
	X(ibv_get_device_list) X(ibv_free_device_list) X(ibv_open_device) X(ibv_close_device) \
	X(ibv_query_device) X(ibv_query_port) X(ibv_query_gid) X(ibv_alloc_pd) X(ibv_dealloc_pd) \
	X(ibv_reg_mr) X(ibv_dereg_mr) X(ibv_create_comp_channel) X(ibv_destroy_comp_channel) \
	X(ibv_create_cq) X(ibv_destroy_cq) X(ibv_get_cq_event) X(ibv_ack_cq_events) \
	X(ibv_create_qp) X(ibv_modify_qp) X(ibv_query_qp) X(ibv_destroy_qp)

#define ND_CM_SYMBOLS(X) \
	X(rdma_create_event_channel) X(rdma_destroy_event_channel) X(rdma_create_id) X(rdma_destroy_id) \
	X(rdma_migrate_id) X(rdma_set_option) X(rdma_bind_addr) X(rdma_listen) X(rdma_resolve_addr) \
	X(rdma_resolve_route) X(rdma_create_qp) X(rdma_destroy_qp) X(rdma_connect) X(rdma_accept) \
	X(rdma_disconnect) X(rdma_get_cm_event) X(rdma_ack_cm_event)

struct nd_symbols {
#define X(name) __typeof__(name) *name;
	ND_VERBS_SYMBOLS(X) ND_CM_SYMBOLS(X)
#undef X
};
extern struct nd_symbols nd_symbols;

#define LIB(name) (nd_symbols.name)
#define OPS(queue) ((queue)->context->ops)

struct nd_link {
	int wake_fd;

	// With the connection manager.
	struct rdma_event_channel *events;
	struct rdma_cm_id *id;

	// Without it.
	struct ibv_context *opened;
	int port, gid_index;

	struct ibv_pd *pd;
	struct ibv_comp_channel *channel;
	struct ibv_cq *cq;
	struct ibv_qp *qp;
	int armed, max_responder, max_initiator;
	uint32_t max_inline;
};

int nd_set_nonblocking(int fd);

// Some providers fail without setting errno.
static inline int nd_errno(void) { return errno ? errno : EIO; }

// Verbs return an errno, but old providers return -1 and set it.
static inline int nd_result(int rc) { return rc < 0 ? nd_errno() : rc; }

static inline int nd_min(int a, int b) { return a < b ? a : b; }

static inline int64_t nd_now(void)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}
