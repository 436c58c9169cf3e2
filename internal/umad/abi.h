// The part of libibumad's ABI (IBUMAD_1.0) that is used here, so that building needs no header of rdma-core.
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

struct nd_umad_port {
	char device[20];
	int number;
	unsigned lid, lmc, manager_lid, manager_sl, state, physical_state, rate;
	uint32_t capabilities;
	uint64_t gid_prefix, guid; // in the network's byte order
	unsigned pkey_count;
	uint16_t *pkeys;
	char link_layer[20];
};

// The length of the header before a MAD depends on the kernel, so only the library looks into it.
#define ND_UMAD_FUNCTIONS(X) \
	X(int, umad_init, (void), ()) \
	X(int, umad_get_port, (const char *device, int number, struct nd_umad_port *port), (device, number, port)) \
	X(int, umad_release_port, (struct nd_umad_port *port), (port)) \
	X(int, umad_open_port, (const char *device, int number), (device, number)) \
	X(int, umad_close_port, (int id), (id)) \
	X(int, umad_register, (int id, int class, int version, uint8_t rmpp, long *methods), \
	  (id, class, version, rmpp, methods)) \
	X(size_t, umad_size, (void), ()) \
	X(void *, umad_get_mad, (void *buffer), (buffer)) \
	X(int, umad_status, (void *buffer), (buffer)) \
	X(int, umad_set_addr, (void *buffer, int lid, int qp, int sl, int qkey), (buffer, lid, qp, sl, qkey)) \
	X(int, umad_send, (int id, int agent, void *buffer, int length, int timeout, int retries), \
	  (id, agent, buffer, length, timeout, retries)) \
	X(int, umad_recv, (int id, void *buffer, int *length, int timeout), (id, buffer, length, timeout))

// Go cannot call through a pointer, so each function gets a wrapper.
#define X(result, name, parameters, arguments) \
	static result (*loaded_##name) parameters; \
	static result nd_##name parameters { return loaded_##name arguments; }
ND_UMAD_FUNCTIONS(X)
#undef X

// nd_umad_load returns NULL, or what went wrong.
static const char *nd_umad_load(void)
{
	void *library = dlopen("libibumad.so.3", RTLD_NOW);
	if (!library)
		return dlerror();
#define X(result, name, parameters, arguments) \
	if (!(loaded_##name = dlsym(library, #name))) \
		return #name " is missing";
	ND_UMAD_FUNCTIONS(X)
#undef X
	return NULL;
}
