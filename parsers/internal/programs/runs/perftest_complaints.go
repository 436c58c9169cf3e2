package runs

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// perftestComplaints follows perftest's sources from 2005 on, their misspellings included.
func perftestComplaints() []rule {
	return complaints(facts.Perftest,
		slices.Concat(perftestUsage, perftestSetUp, perftestMeeting, perftestTransfers)...)
}

// sentence takes the rest of a message, which becomes the subject.
const sentence = `[^.!]{0,80}`

var perftestUsage = []complaint{
	{kind: facts.ToolUsage, pattern: `Parser function exited with Error`, subject: "an option is wrong", vague: true},
	{kind: facts.ToolUsage, pattern: `Invalid Command (?:line|or flag)`, subject: "the command line is invalid"},
	{kind: facts.ToolUsage, pattern: `Invalid Connection type`, subject: whole},
	{kind: facts.ToolUsage, pattern: `Invalid MTU - \d+`, subject: whole, inside: true},
	{kind: facts.ToolUsage, pattern: `Duplicated argument: \S+`, subject: whole},
	{kind: facts.ToolUsage, pattern: `Message Size should be between \d+ and \d+`, subject: whole},
	{kind: facts.ToolUsage, pattern: `Number of iterations must be a multiple` + sentence, subject: whole},
	{kind: facts.ToolUsage, pattern: `Duration mode (?:currently )?doesn't` + sentence, subject: whole},
	{kind: facts.ToolUsage, pattern: `Failed: margin is not long enough`, subject: whole},
	{kind: facts.ToolUsage, pattern: `This test cannot run Raw Ethernet QPs`, subject: whole},
	{
		kind: facts.ToolUsage, pattern: `(?:\w+ ){1,4}(?:(?:is )?only (?:avail[ai]ble|possible)|not possible|not avail[ai]ble) (?:on|in) \S+ (?:verbs?|tests?)`,
		keys: []string{"only avail", "possible in", "not avail"}, subject: whole, inside: true,
	},
	{kind: facts.ToolUnsupported, pattern: `\w+ does not support RDMA_CM`, keys: []string{"not support RDMA_CM"}, subject: whole},
	{kind: facts.ToolUnsupported, pattern: `UC is not supported in librdmacm`, subject: whole},
	{kind: facts.ToolUnsupported, pattern: `Perftest (?:still )?doesn't support ` +
		sentence, keys: []string{"doesn't support"}, subject: whole, inside: true},
	{kind: facts.ToolUnsupported, pattern: `Unsupported memory type`, subject: "it was built without support for this memory type, such as CUDA", inside: true},
	{kind: facts.ToolUnsupported, pattern: `The post send properties are not supported on \w+`, subject: whole},
	{kind: facts.ToolUnsupported, pattern: `ODP is not available on \w+ transport`, subject: whole},
	{kind: facts.ToolUnsupported, pattern: `OOO unsupported by HCA on \w+ QP`, subject: whole},
	{kind: facts.ToolUnsupported, pattern: `OFED stack does not support DMA-BUF`, subject: whole},
	{kind: facts.ToolUnsupported, pattern: `Failed to (?:load CUDA runtime|init(?:ialize)? (?:CUDA|memory))`, keys: []string{"Failed to load", "Failed to init"}, subject: whole, inside: true},
	{kind: facts.ToolUnsupported, pattern: `Perftest cannot produce a report when in event mode`, subject: whole},
	{kind: facts.ToolUnsupported, pattern: `The device does not support On-Demand Paging`, subject: whole},
	{kind: facts.ToolUnsupported, pattern: `ODP \w+ (?:is|are) not supported for \w+ transport`, subject: whole, inside: true},
	{kind: facts.ToolUnsupported, pattern: `\w+ verb is not supported with this EFA device`, keys: []string{"with this EFA"}, subject: whole},
	{kind: facts.ToolUnsupported, pattern: `DMA-?BUF (?:requested but|is) not supported` +
		sentence, keys: []string{"DMABUF requested", "DMA-BUF is not"}, subject: whole},
}

var perftestSetUp = []complaint{
	{kind: facts.ToolNoDevices, pattern: `Did not detect devices`},
	{kind: facts.ToolNoDevices, pattern: `Unable to find (?:the|an) Infiniband/RoCE de`, keys: []string{"Infiniband/RoCE de"}, vague: true},
	{kind: facts.ToolPortState, pattern: `Port number \d+ state is (?P<subject>Down|Init|Armed|Nop|Active Defer)`},
	{kind: facts.ToolPortState, pattern: `Couldn't set the link layer`, vague: true},
	{kind: facts.ToolOpenDevice, pattern: `Couldn't get context for the device`, vague: true},
	{kind: facts.ToolQueryPort, pattern: `Unable to query port (?:(?P<subject>\d+) )?attributes`},
	{kind: facts.ToolQueryPort, pattern: `Error when trying to query port`},
	{kind: facts.ToolQueryPort, pattern: `Unable to determine link layer`},
	{kind: facts.ToolQueryPort, pattern: `Link layer on port \d+ is Unknown`},
	{kind: facts.ToolQueryDevice, pattern: `Couldn't get device attributes`},
	{kind: facts.ToolQueryDevice, pattern: `Failed to query device (?:attributes|capabilities|vendor id)`, keys: []string{"Failed to query device"}, inside: true},
	{kind: facts.ToolNoLID, pattern: `Local lid 0x0 detected`},
	{kind: facts.ToolGIDFamilies, pattern: `Found Incompatibility issue with GID types`},
	{kind: facts.ToolNoGID, pattern: `Unable to set up socket connection`, vague: true},
	{kind: facts.ToolNoGID, pattern: `Unable to set up my IB connection param`, vague: true},
	{kind: facts.ToolRegisterMemory, pattern: `Couldn't allocate MR(?: with error=(?P<errno>\d+))?`},
	{kind: facts.ToolRegisterMemory, pattern: `[fF]ailed to create (?:mr|MR)\b`, keys: []string{"ailed to create"}, inside: true},
	{kind: facts.ToolUnsupported, pattern: `Failed to allocate hugepages`, subject: "no huge pages are configured", inside: true},
	{kind: facts.ToolCreateQueue, pattern: `Unable to create (?:\w+ )?(?P<subject>QP)\.`, keys: []string{
		"Unable to create QP", "Unable to create exp QP", "Unable to create XRC QP", "Unable to create DC QP",
	}},
	{kind: facts.ToolCreateQueue, pattern: `Couldn't create rdma (?:new |old )?(?P<subject>QP)`},
	{kind: facts.ToolCreateQueue, pattern: `Failed to create (?P<subject>QP|CQ)s?\b`, inside: true},
	{kind: facts.ToolCreateQueue, pattern: `Requested (?:QP|SQ) size might be too big`, keys: []string{"size might be too big"}, subject: "QP"},
	{kind: facts.ToolCreateQueue, pattern: `Couldn't (?:create XRC resources|[oO]pen (?:the )?XRC)`, keys: []string{" XRC"}, subject: "XRC domain", inside: true},
	{kind: facts.ToolCreateQueue, pattern: `Unable to create (?:the resources needed by comm struct|rdma resources)`, keys: []string{"needed by comm struct", "create rdma resources"}, vague: true},
	{kind: facts.ToolCreateQueue, pattern: `Couldn't create IB resources`, vague: true},
	{kind: facts.ToolSetPath, pattern: `Unable to Connect the HCA's through the link`, vague: true},
}

var perftestMeeting = []complaint{
	{kind: facts.ToolSocketConnect, pattern: `Unable to open file descriptor for socket connection`, vague: true},
	{kind: facts.ToolCMCall, pattern: `Unable to perform (?P<subject>rdma_client) function`, role: facts.RoleClient, vague: true},
	{kind: facts.ToolCMCall, pattern: `Unable to perform (?P<subject>rdma_server) function`, role: facts.RoleServer, vague: true},
	{kind: facts.ToolSocketConnect, pattern: `Unable to init the socket connection`, vague: true},
	{kind: facts.ToolResolveName, pattern: `Problem in resolving basic ad`},
	{kind: facts.ToolEndsDiffer, pattern: `Current implementation is not compatible with versions older than [\d.]+\d`, subject: "the other end runs a much older version"},
	{kind: facts.ToolEndsDiffer, pattern: `\w+ mismatch: local=\w+, remote=\w+`, keys: []string{"mismatch: local="}, subject: whole},
	{kind: facts.ToolEndsDiffer, pattern: `Couldn't parse line <`, subject: "one cannot read what the other sent, as with another version or program"},
	{kind: facts.ToolEndsDiffer, pattern: `Failed to negotiate parameters`, subject: "they could not agree on their parameters", vague: true, inside: true},
	{kind: facts.ToolPeerLeft, pattern: `(?:ethernet|pp)_read_(?:keys|data)(?:: Couldn't read (?:remote address|reports))?`, keys: []string{"_read_keys", "ethernet_read_data"}},
	{kind: facts.ToolPeerLeft, pattern: `Unable to (?:read|write) (?:to|from|on) socket/rd(?:am|ma)_cm`, keys: []string{"socket/rd"}},
	{kind: facts.ToolPeerLeft, pattern: `Failed to exchange (?:dat[ae]|[\w ]{1,25}) between server and client`, keys: []string{"between server and client"}},
	{kind: facts.ToolPeerLeft, pattern: `Failed to (?:sync|close connection) between (?:server and client|client and server)`, keys: []string{"between server and client", "Failed to sync between"}},
	{kind: facts.ToolPeerLeft, pattern: `Couldn't send reports`},
	{kind: facts.ToolCMEvent, pattern: `Event: (?P<event>RDMA_CM_EVENT_\w+); error: (?P<status>-?\d+)`, keys: []string{"Event: RDMA_CM_EVENT"}},
	{kind: facts.ToolCMEvent, pattern: `[uU]nexpected CM event (?:bl blka )?(?P<event>\d+)`, keys: []string{"nexpected CM event"}},
	{kind: facts.ToolCMEvent, pattern: `bad event waiting for (?:connect request|established) (?P<event>\d+)`},
	{kind: facts.ToolCMEvent, pattern: `Received \d+ times ADDR_ERROR - aborting`, keys: []string{"times ADDR_ERROR"}, event: 3}, // the loop that resolves the route
	{kind: facts.ToolCMEvent, pattern: `Received \d+ times ADDR_ERROR`, keys: []string{"times ADDR_ERROR"}, event: 1},
	{kind: facts.ToolCMChannel, pattern: `Failed to create RDMA CM event channel`},
	{kind: facts.ToolCMChannel, pattern: `Unable to create RDMA_CM resources`, vague: true},
	{kind: facts.ToolCMAddress, pattern: `Failed to resolve RDMA CM address(?: for cm node \d+)?`, subject: "rdma_resolve_addr"},
	{kind: facts.ToolCMAddress, pattern: `Failed to bind RDMA CM address`, subject: "rdma_bind_addr"},
	{kind: facts.ToolCMCall, pattern: `Failed to (?:connect through|accept|listen on|resolve) RDMA CM`, keys: []string{
		"through RDMA CM", "accept RDMA CM", "on RDMA CM", "RDMA CM route",
	}},
	{kind: facts.ToolCMCall, pattern: `Failed to (?:handle RDMA CM event|connect RDMA CM events|create RDMA CM connection)`, keys: []string{"RDMA CM event", "RDMA CM conn"}, vague: true},
	{kind: facts.ToolCMCall, pattern: `Bad event waiting for established connection`, vague: true},
	{kind: facts.ToolCMCall, pattern: `Unable to connect \(retries = \d+\)`, keys: []string{"connect (retries ="}, vague: true},
}

var perftestTransfers = []complaint{
	{kind: facts.ToolCompletion, pattern: `Completion wi?th error at (?:client|server)`, keys: []string{
		"th error at client", "th error at server",
	}, vague: true},
	{kind: facts.ToolCompletion, pattern: `Failed status(?: |-[\w ]+ \()(?P<status>\d+)\)?: (?:qp_num \d+ )?wr_id -?\d+(?: syndrom (?P<vendor>0x[0-9a-f]+))?`},
	{kind: facts.ToolCompletion, pattern: `Poll send CQ error status=(?P<status>\d+)`},
	{kind: facts.ToolCompletion, pattern: `[bB]ad wc status (?:when trying to create AH )?(?:-- )?(?P<status>\d+)`, keys: []string{"ad wc status"}},
	{kind: facts.ToolCompletion, pattern: `Problems with warm up`, role: facts.RoleClient, vague: true},
	{kind: facts.ToolCompletion, pattern: `Failed to complete run_iter_\w+ function`, vague: true},
	{kind: facts.ToolCompletion, pattern: `A completion with Error in run_`, role: facts.RoleServer, vague: true},
	{kind: facts.ToolCompletion, pattern: `Error occurred (?:in run_iter function|while running infinitely)`, keys: []string{"in run_iter function", "running infinitely"}, vague: true},
	{kind: facts.ToolSilence, pattern: `Did not get Message for \d+ Seconds`},
	{kind: facts.ToolSilence, pattern: `In Deadlock, exiting`},
	{kind: facts.ToolWrongData, pattern: `VALIDATION: FAILED`, inside: true},
	{kind: facts.ToolCPUFrequency, pattern: `Conflicting CPU frequency values`},
	{kind: facts.ToolCPUFrequency, pattern: `Warning: measured (?:timestamp|CPU) frequency`},
	{kind: facts.ToolCPUFrequency, pattern: `Correlation coefficient r\^2`},
	{kind: facts.ToolNoReport, pattern: `Can't produce a report`},
	{kind: facts.ToolTeardown, pattern: `Failed to (?:disconnect|destroy) RDMA CM`, keys: []string{
		"disconnect RDMA CM", "destroy RDMA CM",
	}},
}
