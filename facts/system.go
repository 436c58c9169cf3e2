package facts

// System describes the operating system.
type System struct {
	// Kernel is the release, as uname -r prints it.
	Kernel       string `json:"kernel,omitempty" redact:"release"`
	KernelSource Source `json:"kernel_source,omitzero"`
	Distribution string `json:"distribution,omitempty" redact:"release"`
	// OFED names the vendor's RDMA stack, as ofed_info -s prints it.
	OFED string `json:"ofed,omitempty" redact:"release"`
	// Software is what is installed of NFS and RDMA, as far as files tell.
	Software  []Software `json:"software,omitempty"`
	Container *bool      `json:"container,omitempty"`
	// HostNetwork says whether the facts were observed in the host's own network namespace.
	HostNetwork *bool `json:"host_network,omitempty"`
	// ExclusiveRDMA says whether each RDMA device shows in one network namespace only. It is asked only outside the
	// host's.
	ExclusiveRDMA *bool `json:"exclusive_rdma,omitempty"`
}

// Software is a product such as rdma-core or nfs-utils.
type Software struct {
	Name    string `json:"name" redact:"public"`
	Version string `json:"version" redact:"release"`
}

// ModuleState says how a kernel module is available.
type ModuleState string

// The states of a module.
const (
	ModuleLoaded   ModuleState = "loaded"
	ModuleBuiltIn  ModuleState = "built in"
	ModuleLoadable ModuleState = "loadable"
	// ModuleNotLoaded is all that lsmod can say: the file may or may not exist.
	ModuleNotLoaded ModuleState = "not loaded"
	ModuleMissing   ModuleState = "missing"
)

// Modules holds the kernel modules that matter to NFS over RDMA.
type Modules struct {
	ByName map[string]Module `json:"by_name,omitempty"`
	// Complete says that every loaded module was seen, unlike in the output of lsmod | grep.
	Complete bool   `json:"complete,omitempty"`
	Source   Source `json:"source,omitzero"`
}

// Module is one kernel module.
type Module struct {
	State       ModuleState `json:"state"`
	File        string      `json:"file,omitempty"`
	Version     string      `json:"version,omitempty" redact:"release"`
	Description string      `json:"description,omitempty"`
	// OutOfTree is set for a module that did not come with the kernel, such as a vendor's.
	OutOfTree bool `json:"out_of_tree,omitempty"`
	// Forbidden is the setting that keeps the module from being loaded.
	Forbidden *Source `json:"forbidden,omitempty"`
	// Size is in bytes, as lsmod prints it.
	Size   int      `json:"size,omitempty"`
	UsedBy []string `json:"used_by,omitempty"`
	Source Source   `json:"source,omitzero"`
}

// Verbs describes user-space access to the RDMA devices.
type Verbs struct {
	// Unavailable says why this program cannot use verbs at all, and Advice how to change that.
	Unavailable string `json:"unavailable,omitempty"`
	Advice      string `json:"advice,omitempty"`
	// Memlock is the limit on locked memory in bytes, and -1 when there is none.
	Memlock       *int64 `json:"memlock,omitempty"`
	MemlockSource Source `json:"memlock_source,omitzero"`
	// MemlockExempt is set for a process that the limit does not apply to.
	MemlockExempt bool `json:"memlock_exempt,omitempty"`
	// Nodes are the files under /dev/infiniband that user space needs. It is nil if they were not looked at.
	Nodes []VerbsNode `json:"nodes,omitzero"`
	// Listed names the devices that libibverbs offers. It counts only if ListSource is set.
	Listed     []string `json:"listed,omitempty"`
	ListSource *Source  `json:"list_source,omitempty"`
}

// VerbsNode is a device file of user-space RDMA.
type VerbsNode struct {
	// Device is empty for the connection manager's node.
	Device string `json:"device,omitempty"`
	// Path is empty when the kernel offers no node, because the module behind it is not loaded.
	Path string `json:"path,omitempty"`
	// Errno is the result of opening the node, and OpenErrno that of libibverbs opening the device.
	Errno     int `json:"errno,omitempty"`
	OpenErrno int `json:"open_errno,omitempty"`
}
