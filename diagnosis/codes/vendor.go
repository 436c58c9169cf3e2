package codes

// AsyncEvents follows enum ib_event_type.
var AsyncEvents = Table{"async", "Asynchronous verbs event", []Entry{
	{0, "CQ_ERR", "completion queue error", "the queue overflowed: it is too small, or nobody polls it"},
	{1, "QP_FATAL", "fatal queue pair error", "the adapter could not report an error as a completion"},
	{2, "QP_REQ_ERR", "invalid request", "the peer sent a message that is too long, or too many Reads"},
	{3, "QP_ACCESS_ERR", "access error", "the peer used a bad or invalidated remote key, or went outside its region"},
	{4, "COMM_EST", "communication established", ""},
	{5, "SQ_DRAINED", "send queue drained", ""},
	{6, "PATH_MIG", "path migrated", ""},
	{7, "PATH_MIG_ERR", "path migration failed", ""},
	{8, "DEVICE_FATAL", "fatal device error", "the adapter or its firmware failed"},
	{9, "PORT_ACTIVE", "port active", ""},
	{10, "PORT_ERR", "port error", "the link went down"},
	{11, "LID_CHANGE", "LID changed", ""},
	{12, "PKEY_CHANGE", "P_Key table changed", ""},
	{13, "SM_CHANGE", "subnet manager changed", ""},
	{14, "SRQ_ERR", "shared receive queue error", ""},
	{15, "SRQ_LIMIT_REACHED", "shared receive queue runs low", ""},
	{16, "QP_LAST_WQE_REACHED", "last work request reached", "normal when a connection closes"},
	{17, "CLIENT_REREGISTER", "the subnet manager asks to register again", "it restarted, or another took over"},
	{18, "GID_CHANGE", "GID table changed", ""},
	{19, "WQ_FATAL", "fatal work queue error", ""},
}}

// HealthSyndromes holds the "synd" of an mlx5 health report, as in the kernel's mlx5_ifc.h.
var HealthSyndromes = Table{"health", "mlx5 health syndrome", []Entry{
	{0x01, "FW_INTERNAL_ERR", "firmware internal error", "a firmware bug; the vendor decodes ext_synd"},
	{0x07, "DEAD_IRISC", "a processor of the adapter does not respond", "a firmware bug"},
	{0x08, "HW_FATAL_ERR", "unrecoverable hardware error", "the card, its slot or its power"},
	{0x09, "FW_CRC_ERR", "firmware CRC error", "a damaged firmware image"},
	{0x0a, "ICM_FETCH_PCI_ERR", "the adapter could not read host memory", "the IOMMU or the PCIe link"},
	{0x0b, "ICM_PAGE_ERR", "fatal hardware error", ""},
	{0x0c, "ASYNCHRONOUS_EQ_BUF_OVERRUN", "event queue overrun", ""},
	{0x0d, "EQ_IN_ERR", "event queue error", ""},
	{0x0e, "EQ_INV", "invalid event queue", ""},
	{0x0f, "FFSER_ERR", "FFSER error", ""},
	{0x10, "HIGH_TEMP_ERR", "high temperature", "too little airflow over the card"},
	{0x12, "ICM_PCI_POISONED_ERR", "poisoned data on PCIe", "the host's memory or the PCIe link"},
}}

// VendorSyndromes holds the vendor error of a failed completion on mlx4 and mlx5. No source code
// defines these numbers: the entries give the status that each is known to come with.
var VendorSyndromes = Table{"vendor", "Vendor syndrome of a ConnectX completion", []Entry{
	{0x32, "LOCAL_PROTECTION", "local buffer outside its region", "comes with status 4"},
	{0x33, "LOCAL_PROTECTION", "local buffer not accessible", "comes with status 4"},
	{0x51, "LOCAL_PROTECTION", "local buffer not accessible", "comes with status 4, often from a DMA mapping"},
	{0x52, "LOCAL_PROTECTION", "local key not valid", "comes with status 4"},
	{0x53, "LOCAL_PROTECTION", "local buffer not accessible", "comes with status 4"},
	{0x78, "REGISTRATION", "memory registration refused", "comes with status 6"},
	{0x81, "RETRY_EXCEEDED", "no acknowledgement came", "comes with status 12"},
	{0x87, "RNR_RETRY_EXCEEDED", "the peer had no receive posted", "comes with status 13"},
	{0x88, "REMOTE_ACCESS", "the peer refused the key or the range", "comes with status 10"},
	{0x89, "REMOTE_OPERATION", "the peer failed", "comes with status 11"},
	{0x8a, "REMOTE_INVALID_REQUEST", "the peer found the request invalid", "comes with status 9"},
	{0xd7, "LOCAL_LENGTH", "message longer than the receive buffer", "comes with status 1"},
	{0xf4, "FLUSHED", "flushed", "comes with status 5"},
	{0xf5, "FLUSHED", "flushed", "comes with status 5"},
	{0xf9, "FLUSHED", "flushed", "comes with status 5"},
}}
