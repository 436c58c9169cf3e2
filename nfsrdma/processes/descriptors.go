package processes

import (
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
)

// openFile is a descriptor of a process.
type openFile struct {
	// device is empty unless the file is on NFS.
	device        string
	reads, writes bool
}

// descriptors looks up those of one process.
type descriptors struct {
	proc *procFiles
	dir  string
	// foreign has the NFS mounts of the process's own namespace, by their IDs, once they were needed.
	foreign map[string]string
}

func (d *descriptors) open(descriptor int) (file openFile, exists bool) {
	text := d.proc.read(d.dir + "/fdinfo/" + strconv.Itoa(descriptor))
	id, mode := string(field(text, "\nmnt_id:")), number(text, "\nflags:", 8)&unix.O_ACCMODE
	if id == "" {
		return file, false
	}
	file = openFile{reads: mode != unix.O_WRONLY, writes: mode != unix.O_RDONLY}
	switch entry := d.proc.mounts.ByID(id); {
	case entry == nil:
		file.device = d.foreignDevice(id)
	case nfstext.IsNFS(entry.Type):
		file.device = entry.DeviceNumber
	}
	return file, true
}

// foreignDevice finds a container's mount, which has an ID of its own and the device number of the host's.
func (d *descriptors) foreignDevice(id string) string {
	if d.foreign == nil {
		d.foreign = map[string]string{}
		for line := range strings.Lines(string(d.proc.read(d.dir + "/mountinfo"))) {
			mount, fileSystem, _ := strings.Cut(line, " - ")
			fsType, _, _ := strings.Cut(fileSystem, " ")
			if fields := strings.SplitN(mount, " ", 4); len(fields) == 4 && nfstext.IsNFS(fsType) {
				d.foreign[fields[0]] = fields[2]
			}
		}
	}
	return d.foreign[id]
}
