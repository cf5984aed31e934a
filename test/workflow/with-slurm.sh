#!/usr/bin/env bash
# Usage: with-slurm.sh COMMAND...
# Runs COMMAND as root beside a one-node Slurm cluster. The cluster has its own network and process namespaces,
# so it listens only on a private loopback interface, and its daemons end with COMMAND.
set -euo pipefail
if [ "$$" != 1 ]; then
  exec unshare --net --pid --fork --kill-child --mount-proc bash "$0" "$@"
fi

state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
chmod 755 "$state"
ip link set lo up
# getaddrinfo's AI_ADDRCONFIG does not count 127.0.0.1 as a configured address.
ip address add 127.0.0.2/8 dev lo

mungekey --create --keyfile="$state/munge.key"
munged --force --key-file="$state/munge.key" --socket="$state/munge.socket" --pid-file="$state/munged.pid" \
  --log-file="$state/munged.log" --seed-file="$state/munged.seed"

host=$(hostname -s)
export SLURM_CONF="$state/slurm.conf" USER=root
cat >"$SLURM_CONF" <<END
ClusterName=metamer
SlurmctldHost=$host(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd.log
JobCompType=jobcomp/filetxt
JobCompLoc=$PWD/slurm-jobs.txt
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
NodeName=$host NodeAddr=127.0.0.1 CPUs=4 RealMemory=8192
PartitionName=main Nodes=$host Default=YES State=UP
END
mkdir "$state/controller" "$state/node"
slurmctld
slurmd

for _ in {1..60}; do
  if [ "$(sinfo --noheader --format=%t)" = idle ]; then
    "$@"
    exit
  fi
  sleep 1
done
cat "$state"/*.log >&2
exit 1
