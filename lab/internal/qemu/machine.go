// Package qemu starts, saves and restores one virtual machine.
//
// A machine's memory is a file. Saving leaves that file as it is, and a restored machine maps it
// copy-on-write, so a restore reads nothing up front and any number of them can share one saved state.
package qemu

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// Program is the emulator.
const Program = "qemu-system-x86_64"

// Spec describes a machine. A restored machine needs the Spec of the saved one.
type Spec struct {
	Kernel, Initrd string
	Disks          []string // qcow2 files
	State          string   // a path to which ".memory" and ".devices" are added
	MAC            string
	Cable          *os.File // one end of a SocketPair, for the only network interface
}

// Machine is a running QEMU process.
type Machine struct {
	// Port is the host's end of the guest's virtio serial port.
	Port net.Conn

	spec    Spec
	process *os.Process
	exited  chan struct{}
	monitor *monitor
	console console
}

// Boot starts a machine that writes to its disks and to its state's memory file.
func Boot(spec Spec) (*Machine, error) { return start(spec, false) }

// Restore starts a paused copy of a saved machine, which changes none of the Spec's files.
func Restore(ctx context.Context, spec Spec) (*Machine, error) {
	m, err := start(spec, true)
	if err != nil {
		return nil, err
	}
	devices, err := os.Open(spec.State + ".devices")
	if err == nil {
		defer devices.Close()
		err = m.monitor.migrate(ctx, "migrate-incoming", devices)
	}
	if err != nil {
		m.Kill()
		return nil, fmt.Errorf("restoring %s: %w\n%s", spec.State, err, m.Console())
	}
	return m, nil
}

// Pause stops the guest's CPU and clocks.
func (m *Machine) Pause() error { return m.monitor.execute("stop", nil, nil) }

// Resume lets a paused machine run.
func (m *Machine) Resume() error { return m.monitor.execute("cont", nil, nil) }

// Save writes the state of a booted, paused machine, which must not run again.
func (m *Machine) Save(ctx context.Context) error {
	devices, err := os.Create(m.spec.State + ".devices")
	if err != nil {
		return err
	}
	defer devices.Close()
	if err := m.monitor.migrate(ctx, "migrate", devices); err != nil {
		return err
	}
	_ = m.monitor.execute("quit", nil, nil) // it may be gone before it answers
	select {
	case <-m.exited:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// SetCarrier plugs the network cable in or pulls it out.
func (m *Machine) SetCarrier(up bool) error {
	return m.monitor.execute("set_link", object{"name": "nic", "up": up}, nil)
}

// Console returns what the guest's kernel and QEMU have printed.
func (m *Machine) Console() string { return m.console.String() }

// Kill ends the machine and waits until it is gone.
func (m *Machine) Kill() {
	_ = m.process.Kill() // it may be gone already
	<-m.exited
	m.Port.Close()
	m.monitor.conn.Close()
}

func start(spec Spec, restore bool) (*Machine, error) {
	monitorConn, monitorEnd, err := connect()
	if err != nil {
		return nil, err
	}
	defer monitorEnd.Close()
	port, portEnd, err := connect()
	if err != nil {
		return nil, errors.Join(err, monitorConn.Close())
	}
	defer portEnd.Close()

	m := &Machine{Port: port, spec: spec, exited: make(chan struct{}), monitor: newMonitor(monitorConn)}
	cmd := exec.Command(Program, arguments(spec, restore)...)
	cmd.ExtraFiles = []*os.File{monitorEnd, portEnd, spec.Cable} // descriptors 3, 4 and 5
	cmd.Stdout, cmd.Stderr = &m.console, &m.console
	cmd.SysProcAttr = dieWithParent()
	started := make(chan error)
	go func() {
		// The parent whose death counts is this thread, so it has to outlive the machine.
		runtime.LockOSThread()
		err := cmd.Start()
		started <- err
		if err == nil {
			_ = cmd.Wait() // users notice by the port and the monitor, and read the console
			close(m.exited)
		}
	}()
	if err := <-started; err != nil {
		return nil, errors.Join(err, monitorConn.Close(), port.Close())
	}
	m.process = cmd.Process
	return m, nil
}

const kernelArguments = "console=ttyS0 quiet panic=-1 net.ifnames=0 log_buf_len=4M" +
	" mitigations=off init_on_alloc=0 cryptomgr.notests nr_cpus=1" + // each saves much under emulation
	" tsc=reliable no_timer_check" // a busy host must not make the kernel distrust its timers

func arguments(spec Spec, restore bool) []string {
	args := append(Processor(),
		"-nodefaults", "-no-user-config", "-no-reboot", "-display", "none", "-serial", "stdio",
		"-machine", "pc,memory-backend=memory",
		"-object", fmt.Sprintf("memory-backend-file,id=memory,size=1536M,share=%t,mem-path=%s", !restore, escape(spec.State+".memory")),
		"-kernel", spec.Kernel, "-initrd", spec.Initrd, "-append", kernelArguments,
		"-chardev", "socket,id=monitor,fd=3", "-mon", "chardev=monitor,mode=control",
		"-chardev", "socket,id=port,fd=4", "-device", "virtio-serial-pci,max_ports=2", "-device", "virtserialport,chardev=port",
		"-netdev", "socket,id=cable,fd=5", "-device", "virtio-net-pci,id=nic,netdev=cable,romfile=,mac="+spec.MAC,
	)
	for _, disk := range spec.Disks {
		args = append(args, "-drive", fmt.Sprintf("if=virtio,format=qcow2,cache=unsafe,snapshot=%s,file=%s", onOff(restore), escape(disk)))
	}
	if restore {
		args = append(args, "-S", "-incoming", "defer")
	}
	return args
}

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

func escape(path string) string { return strings.ReplaceAll(path, ",", ",,") }

// Processor returns the arguments that choose KVM where it works, and emulation elsewhere.
func Processor() []string {
	if os.Getenv("LAB_ACCEL") != "tcg" && hasKVM() {
		return []string{"-accel", "kvm", "-cpu", "host"}
	}
	return []string{
		"-accel", "tcg",
		// Newer models only tempt the guest to use instructions that are slow to emulate.
		// QEMU 7.2's cmpxchg16b corrupts the flags register, which can kill the guest's kernel.
		"-cpu", "Nehalem,-cx16",
		// With no room for a second CPU, QEMU leaves out the guest's memory barriers. A virtio queue then
		// misses a wake-up now and then, and stands still for good.
		"-smp", "1,maxcpus=2",
	}
}

// hasKVM also asks the CPU: some virtual machines have a /dev/kvm that cannot run a stock kernel.
func hasKVM() bool {
	device, err := os.OpenFile("/dev/kvm", os.O_RDWR, 0)
	if err != nil {
		return false
	}
	device.Close()
	cpuinfo, _ := os.ReadFile("/proc/cpuinfo")
	flags := strings.Fields(string(cpuinfo))
	return slices.Contains(flags, "vmx") || slices.Contains(flags, "svm")
}

// connect returns a connection and the file that gives QEMU its other end.
func connect() (*net.UnixConn, *os.File, error) {
	ours, theirs, err := SocketPair()
	if err != nil {
		return nil, nil, err
	}
	defer ours.Close()
	conn, err := net.FileConn(ours)
	if err != nil {
		return nil, nil, errors.Join(err, theirs.Close())
	}
	return conn.(*net.UnixConn), theirs, nil
}

// console collects output and may be read meanwhile.
type console struct {
	mu   sync.Mutex
	text strings.Builder
}

func (c *console) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.text.Write(p)
}

func (c *console) String() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.text.String()
}
