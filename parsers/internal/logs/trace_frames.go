package logs

import (
	"regexp"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/signature"
)

type frame struct {
	function, module string
	source           facts.Source
}

// String writes the frame as patterns see it.
func (f frame) String() string {
	if f.module == "" {
		return f.function + " "
	}
	return f.function + " [" + f.module + "] "
}

// framePatterns gives a meaning to the frames that each pattern matches.
type framePatterns []struct {
	meaning string
	pattern func() *regexp.Regexp
}

func lazily(pattern string) func() *regexp.Regexp {
	return lazy.Regexp(pattern)
}

// ofInnermost returns the meaning of the innermost frame that has one, or "".
func (patterns framePatterns) ofInnermost(frames []frame) string {
	for _, f := range frames {
		text := f.String()
		for _, entry := range patterns {
			if entry.pattern().MatchString(text) {
				return entry.meaning
			}
		}
	}
	return ""
}

// ofFirstPattern returns the meaning of the first pattern that any frame matches, or "".
func (patterns framePatterns) ofFirstPattern(stack string) string {
	for _, entry := range patterns {
		if entry.pattern().MatchString(stack) {
			return entry.meaning
		}
	}
	return ""
}

// owners leaves out the RDMA core, which only passes calls on between the two.
var owners = framePatterns{
	{"driver", lazily(`\[` + signature.DriverModules + `\]`)},
	{"nfs", lazily(`^_*(?:svc_rdma|rdma_read|rpcrdma|xprt_rdma|frwr|fmr_op)_|` +
		`\[(?:(?:rpc|svc|xprt)rdma|nfs\w*|sunrpc|lockd|auth_rpcgss)\]`)},
}

// sides has the server first: the functions with which it sends callbacks are named like the client's.
var sides = framePatterns{
	{string(facts.RoleServer), lazily(`^_*(?:svc_rdma_|rdma_read_|pcl_\w+ \[rpcrdma|qp_event_handler \[rpcrdma|` +
		`(?:xprt_rdma_bc_(?:send_request|allocate|free|close|put)|rpcrdma_bc_send_request|xprt_setup_rdma_bc|nfsd) )|` +
		`\[(?:svcrdma|nfsd)\]`)},
	{string(facts.RoleClient), lazily(`^_*(?:xprt_rdma_|xprt_setup_rdma|frwr_|fmr_op_|` +
		`rpcrdma_(?:xprt|ep|ia|mrs?|reps?|reqs?|reply|buffer|bc|wc|cm|conn|post|marshal|sendctxs?|regbuf)_)|` +
		`\[(?:xprtrdma|nfs|nfsv[34])\]`)},
}

// operations has what the kernel was doing, with the features that can be avoided most easily first.
// The advice of diagnosis/condition has a way round for each.
var operations = framePatterns{
	{"device removal", lazily(`ib_unregister_device|remove_client_context|cma_(?:remove_one|process_remove)|` +
		`rpcrdma_ia_remove|sys_delete_module`)},
	{"callback", lazily(`rdma_bc_|svc_rdma_handle_bc_reply|nfs41_callback_svc`)},
	{"kerberos", lazily(`\bgss_(?:krb5_|wrap|unwrap)|svcauth_gss_|\[rpcsec_gss_krb5\]`)},
	{"pnfs", lazily(`\b(?:ff_layout|filelayout)_|\[nfs_layout`)},
	{"version 4.2", lazily(`nfs42_proc_|read_plus|nfsd4_(?:copy|clone)`)},
	{"acl", lazily(`nfs3_\w*[gs]et_?acl`)},
	{"direct io", lazily(`\bnfs_(?:file_)?direct_`)},
	{"abandoned call", lazily(`frwr_(?:op_)?unmap_sync .*(?:xprt_release|xprt_rdma_free) |xprt_rdma_timer`)},
	{"server write", lazily(`\brdma_read_(?:xdr|chunk)|svc_rdma_\w*read_(?:chunk|list|segment)`)},
	{"disconnect", lazily(`xprt_autoclose|rpcrdma_(?:xprt|ep)_disconnect|svc_rdma_(?:free|detach) `)},
}

// traceFields returns the stack as a signature's Frames sees it, and what its frames tell.
func traceFields(frames []frame) (stack string, fields map[string]string) {
	var text strings.Builder
	for _, f := range frames {
		text.WriteString(f.String())
	}
	return text.String(), map[string]string{
		"top":       frames[0].function,
		"innermost": owners.ofInnermost(frames),
		"side":      sides.ofInnermost(frames),
		"operation": operations.ofFirstPattern(text.String()),
	}
}
