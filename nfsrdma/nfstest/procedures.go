package nfstest

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

const anyLength = 1 << 20

func (s *Server) isOff(version string) bool { return slices.Contains(s.options.Off, version) }

func typeOf(file string) uint32 {
	if tree[file] == nil {
		return 2
	}
	return 1
}

func lookup(directory, name string) (found string, status uint32) {
	found = path.Join(directory, name)
	if _, exists := tree[found]; !exists {
		return "", 2
	}
	return found, 0
}

func children(directory string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(tree)), func(file string) bool {
		return path.Dir(file) != directory || file == "/"
	})
}

func stored(file string) uint64 {
	if path.Base(file) == "on-tape" {
		return 0
	}
	return uint64(len(tree[file]))
}

func accessed(file string) uint32 {
	if strings.HasPrefix(file, "/export/archive/") {
		return 3000
	}
	return uint32(time.Now().Unix())
}

type entryEncoder func(e xdr.Encoder, file string, cookie uint64) xdr.Encoder

// list answers a READDIR of either version, whose arguments start alike, with as many entries as fit.
func list(e xdr.Encoder, directory string, d *xdr.Decoder, entry entryEncoder) xdr.Encoder {
	cookie := d.Uint64()
	d.Skip(3)
	room := d.Count(anyLength)
	all := children(directory)
	e = e.Zeros(8)
	for ; cookie < uint64(len(all)); cookie++ {
		longer := entry(e.Bool(true), all[cookie], cookie+1)
		if len(longer) > room {
			return e.Bool(false).Bool(false)
		}
		e = longer
	}
	return e.Bool(false).Bool(true)
}

func read(file string, d *xdr.Decoder) (data []byte, eof bool) {
	rest := tree[file][min(d.Uint64(), uint64(len(tree[file]))):]
	data = rest[:min(len(rest), d.Count(anyLength), MaxRead)]
	return data, len(data) == len(rest)
}

func (s *Server) mountd(e xdr.Encoder, procedure uint32, d *xdr.Decoder) xdr.Encoder {
	switch {
	case procedure == 5: // EXPORT
		return e.Bool(true).Text("/export").Bool(true).Text("192.0.2.0/24").Bool(false).Bool(false)
	case procedure == 2 && s.mounts > 0: // DUMP
		return e.Bool(true).Text("192.0.2.2").Text("/export").Bool(false)
	case procedure == 2:
		return e.Bool(false)
	case d.Text(anyLength) != "/export":
		return e.Uint32(13)
	case procedure == 3: // UMNT
		s.mounts--
		return e
	}
	s.mounts++
	flavours := s.options.Flavours
	if flavours == nil {
		flavours = []uint32{1}
	}
	return e.Uint32(0).Text("/export").Count(len(flavours)).Uint32(flavours...)
}

func attributes3(e xdr.Encoder, file string) xdr.Encoder {
	e = e.Uint32(typeOf(file), 0o644, 1, 0, 0).Uint64(uint64(len(tree[file]))).Uint64(stored(file))
	return e.Zeros(16).Uint64(77).Uint32(accessed(file), 0, 1000, 5, 2000, 6)
}

func (s *Server) version3(e xdr.Encoder, procedure uint32, d *xdr.Decoder) xdr.Encoder {
	file := d.Text(anyLength)
	switch procedure {
	case 1: // GETATTR
		return attributes3(e.Uint32(0), file)
	case 3: // LOOKUP
		found, status := lookup(file, d.Text(anyLength))
		return e.Uint32(status).Text(found).Uint32(0, 0)
	case 4: // ACCESS
		return attributes3(e.Uint32(0, 1), file).Uint32(uint32(s.options.Granted))
	case 12: // REMOVE
		return e.Uint32(s.options.RemoveStatus, 0, 0)
	case 6: // READ
		data, eof := read(file, d)
		return attributes3(e.Uint32(0, 1), file).Count(len(data)).Bool(eof).Opaque(data)
	case 17: // READDIRPLUS
		return list(e.Uint32(0, 0), file, d, func(e xdr.Encoder, child string, cookie uint64) xdr.Encoder {
			e = e.Uint64(77).Text(path.Base(child)).Uint64(cookie)
			return attributes3(e.Bool(true), child).Bool(true).Text(child)
		})
	}
	return e.Uint32(0, 0, MaxRead, MaxRead, 4096, MaxRead).Zeros(32) // FSINFO
}

func attributes4(e xdr.Encoder, file string, wanted uint32) xdr.Encoder {
	values := xdr.Encoder{}
	if wanted == 0 { // The owner and the group are in the second word.
		return e.Uint32(2, 0, 1<<4|1<<5).Opaque(values.Text("alice@example.org").Text("3020"))
	}
	if wanted&(1<<30) != 0 {
		return e.Uint32(1, 3<<30).Opaque(values.Uint64(MaxRead).Uint64(MaxRead))
	}
	values = values.Uint32(typeOf(file)).Uint64(2000_000_000_006).Uint64(uint64(len(tree[file]))).Uint64(77).Uint64(1000).Uint32(5)
	return e.Uint32(2, 1<<1|1<<3|1<<4|1<<20, 1<<21).Opaque(values)
}

func (s *Server) compound(e xdr.Encoder, d *xdr.Decoder) xdr.Encoder {
	d.Text(anyLength)
	if s.isOff(fmt.Sprint("4.", d.Uint32())) {
		return e.Uint32(10021, 0, 0)
	}
	var (
		results      xdr.Encoder
		file         string
		status, done uint32
	)
	for count := d.Uint32(); done < count && status == 0; done++ {
		operation := d.Uint32()
		var result xdr.Encoder
		if s.options.Status != nil {
			status = s.options.Status(operation)
		}
		switch {
		case status != 0:
		case operation < 40:
			result, status = s.fileOperation(operation, &file, d)
		default:
			result, status = s.sessionOperation(operation, d)
		}
		results = append(results.Uint32(operation, status), result...)
	}
	return append(e.Uint32(status, 0, done), results...)
}

func (s *Server) fileOperation(operation uint32, file *string, d *xdr.Decoder) (e xdr.Encoder, status uint32) {
	switch operation {
	case 3: // ACCESS
		e = e.Uint32(d.Uint32(), uint32(s.options.Granted))
	case 28: // REMOVE
		status = s.options.RemoveStatus
	case 9: // GETATTR
		d.Skip(1)
		e = attributes4(e, *file, d.Uint32())
		d.Skip(1)
	case 10: // GETFH
		e = e.Text(*file)
	case 15: // LOOKUP
		*file, status = lookup(*file, d.Text(anyLength))
	case 22: // PUTFH
		*file = d.Text(anyLength)
	case 24: // PUTROOTFH
		*file = "/"
	case 25: // READ
		d.Skip(4)
		data, eof := read(*file, d)
		e = e.Bool(eof).Opaque(data)
	case 26: // READDIR
		e = list(e, *file, d, func(e xdr.Encoder, child string, cookie uint64) xdr.Encoder {
			values := xdr.Encoder{}.Uint32(typeOf(child)).Uint64(uint64(len(tree[child]))).Uint64(stored(child))
			values = values.Uint32(0, accessed(child), 0, 0, 2000, 6, 0, 1000, 5)
			return e.Uint64(cookie).Text(path.Base(child)).Uint32(2, 1<<1|1<<4, 1<<13|1<<15|1<<20|1<<21).Opaque(values)
		})
	}
	return e, status
}

func (s *Server) sessionOperation(operation uint32, d *xdr.Decoder) (e xdr.Encoder, status uint32) {
	switch operation {
	case 42: // EXCHANGE_ID
		s.lastID++
		s.clients[s.lastID] = true
		e = e.Uint64(s.lastID).Uint32(1).Fixed(s.options.Identity)
	case 43: // CREATE_SESSION
		id := e.Uint64(d.Uint64()).Zeros(8)
		s.sessions[string(id)] = 0
		e = e.Fixed(id).Uint32(1, 0, 0, MaxRead+4096, MaxRead+4096, 1024, 50, 1, 0)
	case 44: // DESTROY_SESSION
		delete(s.sessions, string(d.Fixed(16)))
	case 53: // SEQUENCE
		id, sequence := d.Fixed(16), d.Uint32()
		d.Skip(3)
		if last, known := s.sessions[string(id)]; !known {
			return nil, 10052
		} else if sequence != last+1 {
			return nil, 10063
		}
		s.sessions[string(id)] = sequence
		e = e.Fixed(id).Uint32(sequence, 0, 0, 0, 0)
	case 55: // TEST_STATEID
		ids := d.Count(anyLength)
		d.Skip(4 * ids)
		e = e.Count(ids).Zeros(4 * ids)
	case 57: // DESTROY_CLIENTID
		delete(s.clients, d.Uint64())
	}
	return e, 0
}
