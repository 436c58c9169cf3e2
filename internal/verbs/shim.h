// What Go sees of the C side.
// Every function returns 0, a positive errno, or one of enum nd_wakeup.
#pragma once

#include <errno.h>
#include <stddef.h>
#include <stdint.h>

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
	uint16_t lid, pkey;
	int routed; // whether the next two are known
	uint8_t traffic_class, service_level;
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
	uint16_t pkey_index;
	uint8_t traffic_class, service_level;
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

int nd_load(char *problem, size_t size);
int nd_devices(struct nd_device *devices, int max, int *count);

int nd_new(struct nd_link **link);
int nd_free(struct nd_link *link);
int nd_describe(struct nd_link *link, struct nd_info *info);
int nd_create_queues(struct nd_link *link, int send_depth, int recv_depth);
int nd_register(struct nd_link *link, void *memory, size_t size, int access, struct nd_region *region);
int nd_deregister(void *handle);
int nd_stop(struct nd_link *link);

int nd_create_id(struct nd_link *link);
int nd_bind(struct nd_link *link, const struct nd_address *local);
int nd_listen(struct nd_link *link, int backlog);
int nd_adopt(struct nd_link *link, void *request);
int nd_discard(void *request);
int nd_resolve_addr(struct nd_link *link, const struct nd_address *source, const struct nd_address *remote, int ms);
int nd_resolve_route(struct nd_link *link, int ms);
int nd_set_ack_timeout(struct nd_link *link, uint8_t exponent);
int nd_allow_interrupt(int *number);
int nd_establish(struct nd_link *link, const struct nd_params *params, int accept);
int nd_next_event(struct nd_link *link, struct nd_event *event);

int nd_open_port(struct nd_link *link, const char *device, int port, int gid_index);
int nd_pair(struct nd_link *link, const struct nd_peer *peer, const struct nd_params *params);

int nd_post(struct nd_link *link, int recv, uint64_t id, uint64_t address, uint32_t length, uint32_t lkey);
int nd_reap(struct nd_link *link, struct nd_completion *done, int max, int64_t spin_ns, int *count);
int nd_sleep(struct nd_link *link);
int nd_wake(struct nd_link *link);
int nd_post_receives(struct nd_link *link, struct nd_flow *flow);
int nd_run_flow(struct nd_link *link, struct nd_flow *flow, int64_t *round_trips);
