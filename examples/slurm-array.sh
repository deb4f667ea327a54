#!/bin/sh
# Usage: slurm-array.sh SHARDS OUT detect|survey ARGUMENT...
# Runs a lyco command as a Slurm array, and then merges the shards into OUT. Give the command without
# --out. sbatch's own variables choose the rest, as in SBATCH_PARTITION=short SBATCH_TIMELIMIT=2:00:00.
#SBATCH --job-name=lyco
#SBATCH --cpus-per-task=2
#SBATCH --mem=4G
#SBATCH --requeue
set -eu

case ${LYCO_STEP:-submit} in
submit)
  shards=$1 out=$2
  mkdir -p "$out-shards"
  array=$(LYCO_STEP=shard sbatch --parsable --export=ALL --array="1-$shards" --output="$out-shards/%a.log" "$0" "$@")
  # Whatever became of the shards: the merge names those that are missing.
  LYCO_STEP=merge sbatch --export=ALL --dependency="afterany:${array%;*}" --output="$out-shards/merge.log" "$0" "$@"
  ;;
shard)
  shard=$SLURM_ARRAY_TASK_ID/$1 out=$2-shards/$SLURM_ARRAY_TASK_ID
  shift 2
  # Status 3 says that some images failed, which the merge reports again.
  lyco "$@" --shard "$shard" --out "$out" --threads "$SLURM_CPUS_PER_TASK" || [ $? -eq 3 ]
  ;;
merge)
  lyco merge "$2-shards" --out "$2" --threads "$SLURM_CPUS_PER_TASK"
  ;;
esac
