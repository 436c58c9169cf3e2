package diagnosis

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Condition is something that can be wrong, however it is seen. Its texts may hold placeholders, which
// [Names] describes.
type Condition struct {
	// Code is stable and starts with the layer, as in "port.down".
	Code string
	// Conceals is a site's own code, if Code is the stand-in that a redacted report has for it.
	Conceals string
	// Summary says in one line, with no host's names in it, what is wrong.
	Summary     string
	Explanation string
	// ExplanationOn replaces Explanation on the fabrics that it names.
	ExplanationOn map[string]string
	Fix           []Step
	// Maker is set where only that maker's NFS server shows the condition.
	Maker facts.Maker

	// Severity defaults to Fault, Confidence to Likely, and Side to that of the host being judged.
	Severity   Severity
	Confidence Confidence
	Side       Side

	// CausedBy lists the nearest causes. A fault explains all that follows from it, over any number of
	// steps. A warning explains only what lists it here, and then becomes as severe as its consequence.
	CausedBy []*Condition
	// Symptom marks a condition that names no cause, such as "not responding". It becomes the verdict
	// only if nothing else is as severe.
	Symptom bool

	// VariantName is empty unless [Condition.Variant] made the value.
	VariantName string
	variants    []*Condition
}

// Variant declares a form of the condition that needs other words, steps or weight, such as a port that
// is down because it was switched off. It keeps the code, and takes what it leaves empty from c.
// Its causes add to those of c. A variant without a name, as a site's rule makes it, leaves c unchanged.
func (c *Condition) Variant(name string, v Condition) *Condition {
	v.Code, v.Conceals, v.VariantName = c.Code, c.Conceals, name
	v.Summary = cmp.Or(v.Summary, c.Summary)
	if v.Explanation == "" {
		v.Explanation, v.ExplanationOn = c.Explanation, c.ExplanationOn
	}
	if v.Fix == nil {
		v.Fix = c.Fix
	}
	v.Maker = cmp.Or(v.Maker, c.Maker)
	v.Severity = cmp.Or(v.Severity, c.Severity)
	v.Confidence = cmp.Or(v.Confidence, c.Confidence)
	v.Side = cmp.Or(v.Side, c.Side)
	v.CausedBy = slices.Concat(c.CausedBy, v.CausedBy)
	v.Symptom = v.Symptom || c.Symptom
	if name != "" {
		c.variants = append(c.variants, &v)
	}
	return &v
}

// Variants returns the forms that were declared of the condition.
func (c *Condition) Variants() []*Condition { return c.variants }

// DeclaredCode is the code that patterns match and ties are broken by, so that redaction changes neither.
func (c *Condition) DeclaredCode() string { return cmp.Or(c.Conceals, c.Code) }

// Layer is the first part of the code.
func (c *Condition) Layer() Layer {
	layer, _, _ := strings.Cut(c.Code, ".")
	return Layer(layer)
}

// Advice returns the explanation and the steps that fit the scene, with its names filled in.
func (c *Condition) Advice(scene Scene) (explanation string, fix []Step) {
	if scene.IsOmniPath() {
		explanation = c.ExplanationOn[OmniPath]
	}
	explanation = scene.Names.Fill(cmp.Or(explanation, c.ExplanationOn[scene.Fabric()], c.Explanation))
	fitting := slices.DeleteFunc(slices.Clone(c.Fix), func(step Step) bool { return !step.fits(scene) })
	fix = []Step{}
	for _, step := range fitToServer(fitting, cmp.Or(c.Maker, scene.Maker)) {
		fix = append(fix, step.filled(scene))
	}
	return explanation, fix
}

var codeSyntax = regexp.MustCompile(`^[a-z]+\.[a-z0-9]+(-[a-z0-9]+)*$`)

// Validate says what is malformed or missing in the declaration.
func (c *Condition) Validate() error {
	switch {
	case c.Layer().height() < 0:
		return fmt.Errorf("%q is not a layer", c.Layer())
	case !codeSyntax.MatchString(c.Code):
		return fmt.Errorf("the code must look like %s.some-words", c.Layer())
	case c.Summary == "" || c.Explanation == "":
		return errors.New("it needs a summary and an explanation")
	case len(c.Fix) == 0 && c.Severity != Info:
		return errors.New("it needs a fix")
	}
	return nil
}
