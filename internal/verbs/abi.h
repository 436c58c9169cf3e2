// The part of libibverbs' and librdmacm's binary interface that we use, so that building needs no RDMA headers.
// Members called unused only hold their place. A structure that ends in rest[] goes on in the library, which allocates it.
// TestABI compares every offset, size, constant and prototype here with the real headers.
#ifndef ND_ABI_H
#define ND_ABI_H

#include <netinet/in.h>
#include <stddef.h>
#include <stdint.h>

enum { IBV_TRANSPORT_IWARP = 1, IBV_LINK_LAYER_ETHERNET = 2, IBV_QPT_RC = 2, IBV_WC_RECV = 128 };
enum { IBV_MTU_256 = 1, IBV_MTU_4096 = 5 };
enum { IBV_ACCESS_REMOTE_WRITE = 2, IBV_ACCESS_REMOTE_READ = 4 };
enum { IBV_SEND_SIGNALED = 2, IBV_SEND_INLINE = 8 };
enum ibv_wr_opcode { IBV_WR_RDMA_WRITE = 0, IBV_WR_SEND = 2, IBV_WR_RDMA_READ = 4 };
enum ibv_qp_state { IBV_QPS_INIT = 1, IBV_QPS_RTR = 2, IBV_QPS_RTS = 3 };
enum {
	IBV_QP_STATE = 1 << 0,
	IBV_QP_ACCESS_FLAGS = 1 << 3,
	IBV_QP_PKEY_INDEX = 1 << 4,
	IBV_QP_PORT = 1 << 5,
	IBV_QP_AV = 1 << 7,
	IBV_QP_PATH_MTU = 1 << 8,
	IBV_QP_TIMEOUT = 1 << 9,
	IBV_QP_RETRY_CNT = 1 << 10,
	IBV_QP_RNR_RETRY = 1 << 11,
	IBV_QP_RQ_PSN = 1 << 12,
	IBV_QP_MAX_QP_RD_ATOMIC = 1 << 13,
	IBV_QP_MIN_RNR_TIMER = 1 << 15,
	IBV_QP_SQ_PSN = 1 << 16,
	IBV_QP_MAX_DEST_RD_ATOMIC = 1 << 17,
	IBV_QP_DEST_QPN = 1 << 20,
};
enum { RDMA_PS_TCP = 0x106, RDMA_CM_EVENT_CONNECT_REQUEST = 4 };
enum { RDMA_OPTION_ID = 0, RDMA_OPTION_ID_ACK_TIMEOUT = 3 };

// Devices and ports

struct ibv_device {
	void *unused1[2];
	int unused2, transport_type;
	char name[64];
	char rest[];
};

struct ibv_device_attr {
	uint64_t unused1[12];
	int unused2[4], max_qp_wr;
	int unused3[7], max_qp_rd_atom;
	int unused4[2], max_qp_init_rd_atom;
	int unused5[17];
};

struct ibv_port_attr {
	int unused1[2], active_mtu, unused2[5];
	uint16_t pkey_tbl_len, lid;
	uint8_t unused3[10], link_layer, unused4[9];
};

union ibv_gid {
	uint8_t raw[16];
	uint64_t unused;
};

// Work requests and completions

struct ibv_sge {
	uint64_t addr;
	uint32_t length, lkey;
};

struct ibv_recv_wr {
	uint64_t wr_id;
	struct ibv_recv_wr *next;
	struct ibv_sge *sg_list;
	int num_sge;
};

struct ibv_send_wr {
	uint64_t wr_id;
	struct ibv_send_wr *next;
	struct ibv_sge *sg_list;
	int num_sge;
	enum ibv_wr_opcode opcode;
	unsigned send_flags, unused1;
	union {
		struct {
			uint64_t remote_addr;
			uint32_t rkey;
		} rdma;
		uint64_t unused[4];
	} wr;
	uint64_t unused2[7];
};

struct ibv_wc {
	uint64_t wr_id;
	int status, opcode;
	uint32_t vendor_err, byte_len, unused[6];
};

// Queues and memory

struct ibv_pd;

struct ibv_mr {
	void *unused1[4];
	uint32_t unused2, lkey, rkey;
};

struct ibv_comp_channel {
	void *unused;
	int fd;
	char rest[];
};

struct ibv_cq {
	struct ibv_context *context;
	char rest[];
};

struct ibv_qp {
	struct ibv_context *context;
	void *unused1[5];
	uint32_t unused2, qp_num;
	char rest[];
};

struct ibv_qp_cap {
	uint32_t max_send_wr, max_recv_wr, max_send_sge, max_recv_sge, max_inline_data;
};

struct ibv_qp_init_attr {
	void *unused1;
	struct ibv_cq *send_cq, *recv_cq;
	void *unused2;
	struct ibv_qp_cap cap;
	int qp_type, unused3;
};

struct ibv_global_route {
	union ibv_gid dgid;
	uint32_t flow_label;
	uint8_t sgid_index, hop_limit, traffic_class;
};

struct ibv_ah_attr {
	struct ibv_global_route grh;
	uint16_t dlid;
	uint8_t sl, unused[2], is_global, port_num;
};

struct ibv_qp_attr {
	enum ibv_qp_state qp_state;
	int unused1, path_mtu, unused2[2];
	uint32_t rq_psn, sq_psn, dest_qp_num, qp_access_flags;
	struct ibv_qp_cap unused3;
	struct ibv_ah_attr ah_attr, unused4;
	uint16_t pkey_index, unused5[2];
	uint8_t max_rd_atomic, max_dest_rd_atomic, min_rnr_timer, port_num, timeout, retry_cnt, rnr_retry;
	uint32_t unused6[2];
};

// Posting, polling and arming have no symbols: programs call the provider through this table.
struct ibv_context_ops {
	void *unused1[11];
	int (*poll_cq)(struct ibv_cq *, int, struct ibv_wc *);
	int (*req_notify_cq)(struct ibv_cq *, int);
	void *unused2[12];
	int (*post_send)(struct ibv_qp *, struct ibv_send_wr *, struct ibv_send_wr **);
	int (*post_recv)(struct ibv_qp *, struct ibv_recv_wr *, struct ibv_recv_wr **);
	void *unused3[5];
};

struct ibv_context {
	struct ibv_device *device;
	struct ibv_context_ops ops;
	char rest[];
};

struct ibv_device **ibv_get_device_list(int *count);
void ibv_free_device_list(struct ibv_device **);
struct ibv_context *ibv_open_device(struct ibv_device *);
int ibv_close_device(struct ibv_context *);
int ibv_query_device(struct ibv_context *, struct ibv_device_attr *);
int ibv_query_port(struct ibv_context *, uint8_t port, struct ibv_port_attr *);
int ibv_query_gid(struct ibv_context *, uint8_t port, int index, union ibv_gid *);
struct ibv_pd *ibv_alloc_pd(struct ibv_context *);
int ibv_dealloc_pd(struct ibv_pd *);
struct ibv_mr *ibv_reg_mr(struct ibv_pd *, void *memory, size_t size, int access);
int ibv_dereg_mr(struct ibv_mr *);
struct ibv_comp_channel *ibv_create_comp_channel(struct ibv_context *);
int ibv_destroy_comp_channel(struct ibv_comp_channel *);
struct ibv_cq *ibv_create_cq(struct ibv_context *, int depth, void *cookie, struct ibv_comp_channel *, int vector);
int ibv_destroy_cq(struct ibv_cq *);
int ibv_get_cq_event(struct ibv_comp_channel *, struct ibv_cq **, void **cookie);
void ibv_ack_cq_events(struct ibv_cq *, unsigned count);
struct ibv_qp *ibv_create_qp(struct ibv_pd *, struct ibv_qp_init_attr *);
int ibv_modify_qp(struct ibv_qp *, struct ibv_qp_attr *, int mask);
int ibv_query_qp(struct ibv_qp *, struct ibv_qp_attr *, int mask, struct ibv_qp_init_attr *);
int ibv_destroy_qp(struct ibv_qp *);

// The connection manager

struct rdma_event_channel {
	int fd;
};

// Members of more than a byte are in network order.
struct ibv_sa_path_rec {
	union ibv_gid unused1[2];
	uint16_t dlid, slid;
	uint32_t unused2, flow_label;
	uint8_t hop_limit, traffic_class;
	int unused3;
	uint16_t unused4, pkey;
	uint8_t sl, unused5, mtu;
	char rest[];
};

struct rdma_ib_addr {
	union ibv_gid sgid, dgid;
	uint16_t pkey;
};

struct rdma_addr {
	union {
		struct sockaddr src_addr;
		struct sockaddr_in src_sin;
		struct sockaddr_in6 src_sin6;
	};
	char unused[2 * sizeof(struct sockaddr_storage) - sizeof(struct sockaddr_in6)];
	union {
		struct rdma_ib_addr ibaddr;
	} addr;
};

struct rdma_route {
	struct rdma_addr addr;
	struct ibv_sa_path_rec *path_rec;
	int num_paths;
};

struct rdma_cm_id {
	struct ibv_context *verbs;
	void *unused1[2];
	struct ibv_qp *qp;
	struct rdma_route route;
	int unused2;
	uint8_t port_num;
	char rest[];
};

struct rdma_conn_param {
	const void *private_data;
	uint8_t private_data_len, responder_resources, initiator_depth, unused1, retry_count, rnr_retry_count;
	uint32_t unused2;
};

struct rdma_cm_event {
	struct rdma_cm_id *id;
	void *unused;
	int event, status;
	union {
		struct rdma_conn_param conn;
	} param;
	char rest[];
};

struct rdma_event_channel *rdma_create_event_channel(void);
void rdma_destroy_event_channel(struct rdma_event_channel *);
int rdma_create_id(struct rdma_event_channel *, struct rdma_cm_id **, void *cookie, int port_space);
int rdma_destroy_id(struct rdma_cm_id *);
int rdma_migrate_id(struct rdma_cm_id *, struct rdma_event_channel *);
int rdma_set_option(struct rdma_cm_id *, int level, int name, void *value, size_t size);
int rdma_bind_addr(struct rdma_cm_id *, struct sockaddr *);
int rdma_listen(struct rdma_cm_id *, int backlog);
int rdma_resolve_addr(struct rdma_cm_id *, struct sockaddr *source, struct sockaddr *remote, int timeout_ms);
int rdma_resolve_route(struct rdma_cm_id *, int timeout_ms);
int rdma_create_qp(struct rdma_cm_id *, struct ibv_pd *, struct ibv_qp_init_attr *);
void rdma_destroy_qp(struct rdma_cm_id *);
int rdma_connect(struct rdma_cm_id *, struct rdma_conn_param *);
int rdma_accept(struct rdma_cm_id *, struct rdma_conn_param *);
int rdma_disconnect(struct rdma_cm_id *);
int rdma_get_cm_event(struct rdma_event_channel *, struct rdma_cm_event **);
int rdma_ack_cm_event(struct rdma_cm_event *);

#endif
