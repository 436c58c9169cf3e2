---
# Watches each node's RDMA stack and its pods' NFS volumes, and serves /metrics on the node's port 9743.
# Set the image to where you have pushed it. The namespace must admit privileged pods.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: nfsrdma-doctor
  namespace: kube-system
  labels:
    app.kubernetes.io/name: nfsrdma-doctor
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: nfsrdma-doctor
  template:
    metadata:
      labels:
        app.kubernetes.io/name: nfsrdma-doctor
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9743"
    spec:
      # A volume's connections belong to the node's network, and the programs that wait for it to other pods.
      hostNetwork: true
      hostPID: true
      automountServiceAccountToken: false
      nodeSelector:
        kubernetes.io/os: linux
      tolerations:
        - operator: Exists
      containers:
        - name: watch
          image: registry.example.com/nfsrdma-doctor:latest
          # Without --passive, each node also makes one small call a second to each of its servers.
          command: [nfsrdma-doctor, watch, --passive, --listen, ":9743"]
          ports:
            - name: metrics
              containerPort: 9743
          readinessProbe:
            httpGet:
              path: /healthz
              port: metrics
          securityContext:
            # For /dev/kmsg, /dev/infiniband and other programs' kernel stacks.
            privileged: true
            readOnlyRootFilesystem: true
          resources:
            requests:
              cpu: 20m
              memory: 64Mi
            limits:
              memory: 512Mi
          volumeMounts:
            # With propagation a volume shows when it is mounted, and this pod does not hold it once it is unmounted.
            - name: kubelet
              mountPath: /var/lib/kubelet
              mountPropagation: HostToContainer
              readOnly: true
            - name: modules
              mountPath: /lib/modules
              readOnly: true
            - name: pod-names
              mountPath: /var/log/pods
              readOnly: true
      volumes:
        - name: kubelet
          hostPath:
            path: /var/lib/kubelet
            type: Directory
        - name: modules
          hostPath:
            path: /lib/modules
        - name: pod-names
          hostPath:
            path: /var/log/pods
