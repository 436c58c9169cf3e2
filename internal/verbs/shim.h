// What Go sees of the C side. It names no type of rdma-core, so that it compiles without its headers.
// Every function returns 0, a positive errno, or one of enum nd_wakeup.
#pragma once

#include <errno.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__has_include) && !defined(ND_HEADERS)
#if __has_include(<infiniband/verbs.h>) && __has_include(<rdma/rdma_cma.h>)
#define ND_HEADERS 1
#endif
#endif
#ifndef ND_HEADERS
#define ND_HEADERS 0
#endif

#if ND_HEADERS
#define ND_API(declaration) int declaration;
#else
#define ND_API(declaration) static inline int declaration { return ENOSYS; }
#endif

enum nd_wakeup {
	ND_WOKEN = -1,       // nd_wake was called
	ND_CM_EVENT = -2,    // the connection manager has an event
	ND_BAD_STATUS = -3,  // a flow met a failed completion
	ND_POST_FAILED = -4, // a flow could not post
};

enum { ND_NAME_MAX = 64, ND_BATCH = 32 };
enum nd_fabric { ND_INFINIBAND = 1, ND_ROCE, ND_IWARP };
enum nd_operation { ND_SEND, ND_WRITE, ND_READ };
enum nd_role { ND_STREAM, ND_SINK, ND_PING, ND_ECHO };

// A link owns one connection's channels, identifier and queues, or a listener's.
struct nd_link;

struct nd_device {
	char name[ND_NAME_MAX];
	int open_errno;
};

struct nd_address {
	uint8_t ip[16];
	uint32_t scope;
	uint16_t port;
	uint8_t version; // 4, 6, or 0 for none
};

struct nd_info {
	char device[ND_NAME_MAX];
	struct nd_address local;
	uint8_t gid[16];
	int port, fabric, gid_index, path_mtu, port_mtu, read_depth;
	uint32_t qpn;
	uint16_t lid;
};

struct nd_params {
	int responder_resources, initiator_depth, retry_count, rnr_retry_count, ack_timeout;
	uint8_t private_len, private_data[255];
};

struct nd_peer {
	uint8_t gid[16];
	uint32_t qpn;
	uint16_t lid;
	int path_mtu, global;
};

struct nd_event {
	int kind, status;
	int responder_resources, initiator_depth; // what a request allows this end
	void *request; // the identifier of a connection request, for nd_adopt
	uint8_t private_len, private_data[255];
};

struct nd_region {
	void *handle;
	uint32_t lkey, rkey;
};

struct nd_completion {
	uint64_t id;
	uint32_t status, vendor_error, length, recv;
};

struct nd_flow {
	int role, operation;
	uint32_t size, window, lkey, rkey, in_length;
	uint64_t out, in, remote, count;
	int64_t duration_ns, spin_ns;

	// The state lives here so that a flow can resume after a wakeup.
	uint64_t posted, completed, received, credits, bytes_received;
	uint32_t unposted_recvs;
	int closing, marked, post_errno;
	int64_t started_ns, pinged_ns, progress_ns, elapsed_ns, longest_gap_ns;
	struct nd_completion failed;
};

ND_API(nd_load(char *problem, size_t size))
ND_API(nd_devices(struct nd_device *devices, int max, int *count))

ND_API(nd_new(struct nd_link **link))
ND_API(nd_free(struct nd_link *link))
ND_API(nd_describe(struct nd_link *link, struct nd_info *info))
ND_API(nd_create_queues(struct nd_link *link, int send_depth, int recv_depth))
ND_API(nd_register(struct nd_link *link, void *memory, size_t size, int access, struct nd_region *region))
ND_API(nd_deregister(void *handle))
ND_API(nd_stop(struct nd_link *link))

ND_API(nd_create_id(struct nd_link *link))
ND_API(nd_bind(struct nd_link *link, const struct nd_address *local))
ND_API(nd_listen(struct nd_link *link, int backlog))
ND_API(nd_adopt(struct nd_link *link, void *request))
ND_API(nd_discard(void *request))
ND_API(nd_resolve_addr(struct nd_link *link, const struct nd_address *source, const struct nd_address *remote, int ms))
ND_API(nd_resolve_route(struct nd_link *link, int ms))
ND_API(nd_set_ack_timeout(struct nd_link *link, uint8_t exponent))
ND_API(nd_establish(struct nd_link *link, const struct nd_params *params, int accept))
ND_API(nd_next_event(struct nd_link *link, struct nd_event *event))

ND_API(nd_open_port(struct nd_link *link, const char *device, int port, int gid_index))
ND_API(nd_pair(struct nd_link *link, const struct nd_peer *peer, const struct nd_params *params))

ND_API(nd_post(struct nd_link *link, int recv, uint64_t id, uint64_t address, uint32_t length, uint32_t lkey))
ND_API(nd_reap(struct nd_link *link, struct nd_completion *done, int max, int64_t spin_ns, int *count))
ND_API(nd_sleep(struct nd_link *link))
ND_API(nd_wake(struct nd_link *link))
ND_API(nd_post_receives(struct nd_link *link, struct nd_flow *flow))
ND_API(nd_run_flow(struct nd_link *link, struct nd_flow *flow, int64_t *round_trips))
