package redact

// kind says how the strings of a field are treated.
type kind int

const (
	// A field that is not listed below is text, of which numbers and known words are kept.
	_ kind = iota
	// place is a host's name, a path or HOST:/PATH. It is replaced even where it is a known word.
	place
	// file is a path that may be relative.
	file
	// release names a version of software, to which a site may have added words of its own.
	release
	// public is kept whole. It comes from the kernel, a vendor or this program, and never from a site.
	public
)

// kinds names a field as Type.Field. For a map, "Type.Field keys" is its keys and Type.Field[KEY] one value.
var kinds = map[string]kind{
	"Host.Name":                  place,
	"Target.Name":                place,
	"Target.Server":              place,
	"Target.Export":              place,
	"Mount.MountPoint":           place,
	"Mount.Server":               place,
	"Mount.RequestedServer":      place,
	"Mount.Export":               place,
	"MountRequest.MountPoint":    place,
	"MountRequest.Server":        place,
	"MountRequest.Export":        place,
	"RPCListing.Server":          place,
	"StuckWorker.MountPoint":     place,
	"Export.Path":                place,
	"Export.Clients":             place,
	"OfferedExport.Path":         place,
	"OfferedExport.Clients":      place,
	"Climb.File":                 file,
	"Verification.File":          file,
	"Verification.LeftFile":      file,
	"UnansweredWrite.File":       file,
	"UnansweredWrite.MountPoint": place,
	"UnansweredWrite.Export":     place,
	"UnansweredWrite.Record":     place,
	"ListCheck.File":             file,
	"ListCheck.WrongFiles":       place,
	"UnreadFile.Path":            place,
	"Operation.Path":             file,
	"Traffic.Peer":               place,
	"Traffic.PeerName":           place,
	"Ping.Target":                place,
	"ToolRun.Address":            place,
	"Event.Fields[server]":       place,
	"Event.Fields[client]":       place,
	"Event.Fields[export]":       place,
	"Event.Fields[file]":         file,

	"System.Kernel":             release,
	"System.Distribution":       release,
	"System.OFED":               release,
	"Module.Version":            release,
	"PCIDevice.Description":     public,
	"Device.Model":              public,
	"Device.Firmware":           public,
	"Port.Counters keys":        public,
	"Port.CounterSources keys":  public,
	"Mount.Counters keys":       public,
	"Transport.Counters keys":   public,
	"TransportState.Flags":      public,
	"Server.Counters keys":      public,
	"Event.Signature":           public,
	"Event.Fields keys":         public,
	"Task.Procedure":            public,
	"ProcedureCounts.Procedure": public,
	"Gap.Layer":                 public,
}
