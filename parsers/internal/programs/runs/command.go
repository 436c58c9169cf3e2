package runs

import (
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

var families = map[facts.ToolFamily][]string{
	facts.Perftest: {
		"ib_send_bw", "ib_send_lat", "ib_write_bw", "ib_write_lat", "ib_read_bw", "ib_read_lat", "ib_atomic_bw", "ib_atomic_lat",
		"ib_write_bw_postlist", "ib_rdma_bw", "ib_rdma_lat", "rdma_bw", "rdma_lat",
	},
	facts.Pingpong: {
		"ibv_rc_pingpong", "ibv_uc_pingpong", "ibv_ud_pingpong", "ibv_srq_pingpong", "ibv_xsrq_pingpong", "rc_pingpong",
	},
	facts.Rping:      {"rping"},
	facts.CMExample:  {"ucmatose", "udaddy", "rdma_client", "rdma_server", "rdma_xclient", "rdma_xserver"},
	facts.Qperf:      {"qperf"},
	facts.VerbsQuery: {"ibv_devinfo", "ibv_devices"},
	facts.FabricQuery: {
		"ibstat", "sminfo", "ibping", "ibhosts", "ibswitches", "ibnodes", "ibnetdiscover", "iblinkinfo", "ibqueryerrors", "perfquery",
		"smpquery", "saquery", "ibportstate", "ibtracert", "ibroute", "ibaddr",
	},
}

func commands() []string {
	var all []string
	for _, programs := range families {
		all = append(all, programs...)
	}
	return all
}

func familyOf(program string) facts.ToolFamily {
	for family, programs := range families {
		if slices.Contains(programs, program) {
			return family
		}
	}
	if strings.HasSuffix(program, "_pingpong") && program != "fi_pingpong" { // people build their own from the examples
		return facts.Pingpong
	}
	return ""
}

// syntax is how a program reads its arguments.
type syntax struct {
	// valued lists the letters that take a value, as getopt would, and valuedLong the long options of no
	// other interest that do.
	valued     string
	valuedLong []string
	options    map[string]facts.ToolOption
}

// Options that decide the role and the address, and are not kept.
const (
	optionAddress facts.ToolOption = "address"
	optionServer  facts.ToolOption = "server"
	optionClient  facts.ToolOption = "client"
	optionNoTest  facts.ToolOption = "no test"
)

func syntaxOf(family facts.ToolFamily, program string) syntax {
	verbs := map[string]facts.ToolOption{
		"p": facts.OptionServicePort, "port": facts.OptionServicePort, "d": facts.OptionDevice, "ib-dev": facts.OptionDevice,
		"i": facts.OptionDevicePort, "ib-port": facts.OptionDevicePort, "m": facts.OptionMTU, "mtu": facts.OptionMTU,
		"s": facts.OptionSize, "size": facts.OptionSize, "n": facts.OptionIterations, "iters": facts.OptionIterations,
		"q": facts.OptionQueuePairs, "h": optionNoTest, "help": optionNoTest,
	}
	add := func(option facts.ToolOption, names ...string) {
		for _, name := range names {
			verbs[name] = option
		}
	}
	switch {
	case family == facts.Perftest && strings.Contains(program, "rdma_"):
		add(facts.OptionRDMACM, "c", "cma")
		add(facts.OptionBidirectional, "b", "bidirectional")
		return syntax{valued: "pdisntSI", options: verbs}
	case family == facts.Perftest:
		add(facts.OptionGIDIndex, "x", "gid-index")
		add(facts.OptionQueuePairs, "qp")
		add(facts.OptionAllSizes, "a", "all")
		add(facts.OptionDuration, "D", "duration")
		add(facts.OptionConnection, "c", "connection")
		add(facts.OptionBidirectional, "b", "bidirectional")
		add(facts.OptionRDMACM, "R", "rdma_cm", "z", "comm_rdma_cm")
		add(facts.OptionGPUMemory, "use_cuda", "use_cuda_bus_id", "use_rocm")
		add(optionNoTest, "V", "version")
		return syntax{valued: "wypdimsntuSxcqIoMrQAlDfBTLEJjKkXW", options: verbs, valuedLong: []string{
			"tx-depth", "rx-depth", "qp-timeout", "sl", "inline_size", "outs", "tos", "tclass", "cq-mod", "post_list", "margin", "force-link",
			"pkey_index", "rate_limit", "output", "retry_count", "source_ip", "bind_source_ip", "mmap", "flow_label", "out_json_file",
		}}
	case family == facts.Pingpong:
		add(facts.OptionGIDIndex, "g", "gid-idx")
		add(facts.OptionQueuePairs, "num-qp")
		return syntax{valued: "pdismqrnlg", options: verbs, valuedLong: []string{"rx-depth", "sl"}}
	case family == facts.Rping:
		return syntax{valued: "aIpCSt", options: map[string]facts.ToolOption{
			"a": optionAddress, "s": optionServer, "c": optionClient, "p": facts.OptionServicePort, "S": facts.OptionSize,
		}}
	case family == facts.CMExample:
		return syntax{valued: "sbfPcCStpa", options: map[string]facts.ToolOption{
			"s": optionAddress, "p": facts.OptionServicePort, "S": facts.OptionSize, "C": facts.OptionIterations, "c": facts.OptionQueuePairs,
		}}
	case family == facts.VerbsQuery:
		return syntax{valued: "di", options: verbs}
	}
	return syntax{}
}

// isFlag lists the options of interest that take no value.
func isFlag(option facts.ToolOption) bool {
	return slices.Contains([]facts.ToolOption{
		facts.OptionAllSizes, facts.OptionBidirectional, facts.OptionRDMACM, optionServer, optionClient, optionNoTest,
	}, option)
}

// read splits arguments as getopt_long would.
func (s syntax) read(args []string) (options map[facts.ToolOption]string, operands []string) {
	options = map[facts.ToolOption]string{}
	next := func() (word string) {
		if len(args) > 0 {
			word, args = args[0], args[1:]
		}
		return word
	}
	note := func(name, value string) {
		if option, known := s.options[name]; known {
			options[option] = rules.Keep(value)
		}
	}
	for len(args) > 0 {
		switch word := next(); {
		case strings.HasPrefix(word, "---"), strings.IndexByte("#*(<", word[0]) >= 0:
			return options, operands // a comment, or output that was flattened onto the command
		case strings.HasPrefix(word, "--"):
			name, value, joined := strings.Cut(word[2:], "=")
			if option, known := s.options[name]; !joined &&
				(known && !isFlag(option) || slices.Contains(s.valuedLong, name)) {
				value = next()
			}
			note(name, value)
		case word[0] == '-':
			for letters := word[1:]; letters != ""; {
				letter, value := letters[:1], ""
				if letters = letters[1:]; strings.Contains(s.valued, letter) {
					if value, letters = letters, ""; value == "" {
						value = next()
					}
				}
				note(letter, value)
			}
		default:
			operands = append(operands, rules.Keep(word))
		}
	}
	return options, operands
}

func runOfCommand(c *parse.Command) facts.ToolRun {
	family := familyOf(c.Program)
	if family == "" {
		return facts.ToolRun{}
	}
	run := facts.ToolRun{
		Family: family, Program: rules.Keep(c.Program), Source: c.Source, Typed: !strings.HasSuffix(c.Text, `\`),
	}
	options, operands := syntaxOf(family, c.Program).read(c.Args)
	take := func(option facts.ToolOption) bool {
		_, given := options[option]
		delete(options, option)
		return given
	}
	run.Options, run.Address = options, options[optionAddress]
	addressed, server, client := take(optionAddress), take(optionServer), take(optionClient)
	switch {
	case take(optionNoTest), family == facts.VerbsQuery, family == facts.FabricQuery, !run.Typed:
	case family == facts.Rping && !client && !server:
	case server, strings.HasSuffix(c.Program, "server"):
		run.Role = facts.RoleServer
	case client, addressed, strings.HasSuffix(c.Program, "client"):
		run.Role = facts.RoleClient
	case family == facts.Qperf && len(operands) > 0: // its options are words, whose values look like operands
		run.Role = facts.RoleClient
	case len(operands) > 0:
		run.Role, run.Address = facts.RoleClient, operands[len(operands)-1]
	default:
		run.Role = facts.RoleServer
	}
	return run
}
