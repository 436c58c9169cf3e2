---
# Diagnoses every host of the inventory, and compares the reports on the machine that runs Ansible.
#
#   ansible-playbook -i INVENTORY diagnose.yml [--limit GROUP]
#   ansible-playbook -i INVENTORY diagnose.yml -e nfsrdma_options=--read-only
#
# The play fails if a host has a fault or gives no answer.
- name: Diagnose NFS over RDMA
  hosts: all
  gather_facts: false
  vars:
    # Options for diagnose, which the inventory may set too. Without --passive the hosts call their servers, four at a time.
    diagnose_options: "{{ nfsrdma_options | default('--passive') }}"
    # Where to keep what the hosts said, for "nfsrdma-doctor fleet -v FILE".
    nfsrdma_reports: "{{ lookup('env', 'PWD') | default('.', true) }}/nfsrdma-reports.txt"
  tasks:
    - name: Diagnose each host
      ansible.builtin.command:
        cmd: nfsrdma-doctor diagnose -o json {{ diagnose_options }}
      become: true
      throttle: "{{ 0 if '--passive' in diagnose_options.split() else 4 }}"
      # The program keeps its own deadline, but a login can hang on a home directory on the dead mount.
      timeout: 120
      register: nfsrdma_run
      changed_when: false
      failed_when: false
      ignore_errors: true
      ignore_unreachable: true

    - name: Compare the hosts
      delegate_to: localhost
      become: false
      run_once: true
      block:
        - name: Keep the reports, each line after its host's name
          ansible.builtin.copy:
            dest: "{{ nfsrdma_reports }}"
            mode: "0600"
            content: |
              {% for host in ansible_play_hosts_all %}
              {% set run = hostvars[host].nfsrdma_run | default({}) %}
              {% for line in (run.get('stdout') or run.get('stderr') or run.get('msg') or 'no answer').strip().splitlines() %}
              {{ host }}: {{ line }}
              {% endfor %}
              {% endfor %}
          changed_when: false

        - name: Run fleet
          ansible.builtin.command:
            argv: [nfsrdma-doctor, fleet, "{{ nfsrdma_reports }}"]
          register: nfsrdma_fleet
          changed_when: false
          failed_when: not nfsrdma_fleet.stdout

        - name: Show the comparison of all the hosts
          ansible.builtin.debug:
            msg: "{{ nfsrdma_fleet.stdout_lines }}"
          failed_when: nfsrdma_fleet.rc > 1
