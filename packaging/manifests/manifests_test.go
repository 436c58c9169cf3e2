// Package manifests checks contrib's Kubernetes manifests against the API's own types, with no cluster.
// It is a module of its own, so that the product does not depend on them.
package manifests

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strconv"
	"testing"

	apps "k8s.io/api/apps/v1"
	core "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/json"
	"sigs.k8s.io/yaml"
)

// decode is as strict as the API server's field validation: unknown, repeated and miscased fields are errors.
func decode(manifest []byte) (set apps.DaemonSet, err error) {
	document, err := yaml.YAMLToJSONStrict(manifest)
	if err != nil {
		return set, err
	}
	complaints, err := json.UnmarshalStrict(document, &set)
	return set, errors.Join(append(complaints, err)...)
}

func readManifest(t *testing.T) []byte {
	t.Helper()
	manifest, err := os.ReadFile("../../contrib/kubernetes/daemonset.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return manifest
}

func TestDaemonSet(t *testing.T) {
	set, err := decode(readManifest(t))
	if err != nil {
		t.Fatal(err)
	}
	if set.GroupVersionKind() != apps.SchemeGroupVersion.WithKind("DaemonSet") {
		t.Errorf("it is a %v", set.GroupVersionKind())
	}
	if !labels.SelectorFromSet(set.Spec.Selector.MatchLabels).Matches(labels.Set(set.Spec.Template.Labels)) {
		t.Error("the selector does not match the pods' labels")
	}
	pod := set.Spec.Template.Spec
	container := pod.Containers[0]
	for _, mount := range container.VolumeMounts {
		if !slices.ContainsFunc(pod.Volumes, func(v core.Volume) bool { return v.Name == mount.Name }) {
			t.Errorf("no volume is called %s", mount.Name)
		}
		if mode := mount.MountPropagation; mount.Name == "kubelet" && (mode == nil || *mode != core.MountPropagationHostToContainer) {
			t.Error("the pod would miss new volumes, and hold on to old ones")
		}
	}
	port := strconv.Itoa(int(container.Ports[0].ContainerPort))
	if !slices.Contains(container.Command, ":"+port) || set.Spec.Template.Annotations["prometheus.io/port"] != port {
		t.Errorf("the command and the annotation do not both name the port %s", port)
	}
	if probed := container.ReadinessProbe.HTTPGet.Port.String(); probed != container.Ports[0].Name {
		t.Errorf("no port is called %s", probed)
	}
}

func TestMistakesAreRefused(t *testing.T) {
	for right, wrong := range map[string]string{
		"hostPID: true":       "hostPid: true",
		"privileged: true":    "privileged: all",
		"containerPort: 9743": `containerPort: "9743"`,
		"memory: 64Mi":        "memory: 64MB",
	} {
		if _, err := decode(bytes.Replace(readManifest(t), []byte(right), []byte(wrong), 1)); err == nil {
			t.Errorf("%q passes", wrong)
		}
	}
}
