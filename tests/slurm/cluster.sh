# shellcheck shell=bash
# A real SLURM of one node, for a shell that has network and process namespaces of its own. Its
# daemons end with that shell.

# start_cluster FOLDER
start_cluster() {
  local home=$1 node
  node=$(hostname --short)
  ip link set lo up
  # Without a second address, getaddrinfo takes the host for one that has no IPv4.
  ip address add 127.0.0.2/8 dev lo

  mkdir -p "$home"/{state,spool}
  chmod 755 "$home"
  (umask 077 && head -c 128 /dev/urandom >"$home/munge.key")
  munged --force --key-file="$home/munge.key" --socket="$home/munge" --pid-file="$home/munge.pid" \
    --log-file="$home/munge.log" --seed-file="$home/munge.seed"

  export SLURM_CONF=$home/slurm.conf
  cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$node(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$home/munge,cred_expire=5
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
SlurmctldLogFile=$home/slurmctld.log
SlurmdLogFile=$home/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SlurmdParameters=config_overrides
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SchedulerParameters=sched_interval=1,batch_sched_delay=0
NodeName=$node NodeAddr=127.0.0.1 CPUs=128 RealMemory=200000
PartitionName=all Nodes=$node Default=YES State=UP
END
  slurmctld
  slurmd
}
