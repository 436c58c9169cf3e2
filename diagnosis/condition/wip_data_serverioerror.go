package condition

var ServerIOError = declare(spec{
	Code: "data.server-io-error", Side: server,
	Summary: "The server's own storage fails to read or write the file",
	Explanation: "The server itself answers with the error, whatever the transport, so RDMA and this " +
		"client are not at fault. Its disk, array or file system is.",
	Fix: steps{
		onServer("Look for disk and file system errors"),
		do("Repair or replace the disk, and restore the file from a backup"),
	},
})

// TWIN data.trace-server-io: The server answers with an I/O error
// TWIN   The call and its reply crossed intact, and the error is the server's own: the file system or the disk behind the export failed. RDMA is not at fault, and a TCP mount would get the same.
// TWIN   - On the server, look for errors of the disk and the file system:  dmesg -T
// TWIN   - Read the same file on the server itself:  dd if=FILE of=/dev/null bs=1M iflag=direct

// TWIN data.storage-error: A disk or a file system reports errors
// TWIN   If this host exports that file system, its clients get I/O errors or hang, whatever the transport.
// TWIN   - Check whether the device is behind an export, then the disk and the file system:  findmnt; exportfs -v; smartctl -a DISK
