//go:build linux && cgo

// Loading the libraries and listing their devices.
#include "link.h"

#include <dlfcn.h>

struct nd_symbols nd_symbols;

int nd_load(char *problem, size_t size)
{
	void *library;

#define X(name) \
	if (!(nd_symbols.name = dlsym(library, #name))) \
		goto failed;
	if (!(library = dlopen("libibverbs.so.1", RTLD_NOW | RTLD_GLOBAL)))
		goto failed;
	ND_VERBS_SYMBOLS(X)
	if (!(library = dlopen("librdmacm.so.1", RTLD_NOW)))
		goto failed;
	ND_CM_SYMBOLS(X)
#undef X
	return 0;

failed:;
	const char *message = dlerror();
	snprintf(problem, size, "%s", message ? message : "a symbol is missing");
	return ENOENT;
}

int nd_devices(struct nd_device *devices, int max, int *count)
{
	struct ibv_device **list = LIB(ibv_get_device_list)(count);
	if (!list)
		return nd_errno();
	*count = nd_min(*count, max);
	for (int i = 0; i < *count; i++) {
		snprintf(devices[i].name, ND_NAME_MAX, "%s", list[i]->name);
		errno = 0;
		struct ibv_context *context = LIB(ibv_open_device)(list[i]);
		devices[i].open_errno = context ? 0 : nd_errno();
		if (context)
			LIB(ibv_close_device)(context);
	}
	LIB(ibv_free_device_list)(list);
	return 0;
}
