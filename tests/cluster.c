/* Choosing devices, ranks, and whole jobs. */
#include "harness.h"

#define NODE "mock big gpus=3 pci=c1,3b,5e; mock host cpus=2; "

TEST(devices_are_selected_by_type_index_name_and_address)
{
    static const char *const cases[][2] = {
        {"CPU", "host-0 host-1"},          {"1,3", "big-1 host-0"},
        {"gpu,!0", "big-1 big-2"},         {"!gpu", "host-0 host-1"},
        {"*-2,Host-1", "big-2 host-1"},    {"pci:5e:00.0", "big-2"},
        {"pci:00000000:3B:00.0", "big-1"}, {"uuid:GPU-c1*", "big-0"},
        {"*1*", "big-1 host-1"},
    };
    DO(NODE);
    for (size_t i = 0; i < LENGTH(cases); i++)
        PRINTS(keep_format("OCL_DEVICES='%s' client devices | xargs", cases[i][0]),
               keep_format("%s\n", cases[i][1]));
}

TEST(every_route_agrees_with_the_selection)
{
    PRINTS(NODE "export OCL_DEVICES=4; client platforms other_routes; oclmux list --json | jq -c "
                "'[.platforms[].devices[].index]'",
           "host\nhost-1\nhost-1\n[4]\n");
    EXPECT("OCL_DEVICES=accelerator client platforms", 0, "",
           "oclmux: OCL_DEVICES=accelerator matches no device; found: 0: big-0 (gpu), *4: host-1 "
           "(cpu) (see*");
}

TEST(a_driver_that_cannot_offer_the_type_is_not_opened)
{
    PRINTS("mock nvidia gpus=1 log=loads; mock host; OCL_DEVICES=cpu client devices; test ! -e "
           "loads; OCL_DEVICES=1 client devices",
           "host-0\nhost-0\n");
    EXPECT("rm v/host.icd; OCL_DEVICES=cpu client devices", 0, "",
           "*found: driver nvidia (gpu, not opened)*");
}

TEST_IF(sub_devices_of_a_shown_device_work, "real")
{
    DO("real pocl; POCL_DEVICES='pthread pthread' OCL_DEVICES=1 client sub_device begin compute "
       "end");
}

TEST(ranks_take_cards_in_pci_order_and_wrap_around)
{
    PRINTS(NODE "mock twin gpus=2 pci=3b,5e; for rank in 0 1 2 3; do OCL_BIND=rank "
                "SLURM_LOCALID=$rank client devices; done",
           "big-1\nbig-2\nbig-0\nbig-1\n");
    PRINTS("OCL_DEVICES=cpu OCL_BIND=rank SLURM_LOCALID=1 client devices", "host-1\n");
    EXPECT("OCL_BIND=rank client devices", 0, "big-1\n",
           "oclmux: OCL_BIND=rank: no launcher gave this process a node-local rank*");
}

TEST(each_launchers_rank_beats_slurms)
{
    PRINTS(NODE "for name in OMPI_COMM_WORLD_LOCAL_RANK MPI_LOCALRANKID MV2_COMM_WORLD_LOCAL_RANK "
                "PALS_LOCAL_RANKID FLUX_TASK_LOCAL_ID; do env OCL_BIND=rank SLURM_LOCALID=0 "
                "$name=1 client devices; done | uniq -c | xargs",
           "5 big-2\n");
}

TEST(ranks_stay_within_what_the_scheduler_made_visible)
{
    PRINTS("mock amd gpus=1 pci=5e vendor=0x1002; mock mesa gpus=2 pci=3b,5e vendor=0x1002; export "
           "OCL_BIND=rank;for rank in 0 1; do SLURM_LOCALID=$rank client devices; done; "
           "SLURM_LOCALID=0 ROCR_VISIBLE_DEVICES= client devices",
           "mesa-0\namd-0\namd-0\n");
}

#define JOB \
    "for rank in 0 1 2; do SLURM_JOB_ID=9 SLURM_PROCID=$rank oclmux record -o r --device-time " \
    "client begin launch=$((rank == 1 ? 400 : 100)) finish >out; done; "

TEST(ranks_make_one_recording_and_the_slowest_is_named)
{
    PRINTS("mock a; " JOB "oclmux report --json r | jq -c '[.runs, .slowest_rank, .imbalance > "
           "1.2]'; oclmux report r | grep slowest",
           "[1,1,true]\nThe slowest is rank 1 on *: its time on device is * times the mean of the "
           "3 ranks.\n");
    PRINTS("oclmux show --rank 2 r | head -n 1; oclmux export -o - r | grep -c 'process_name.*rank "
           ". on'",
           "0.* [*] [rank 2] [*] clGetPlatformIDs*\n3\n");
    EXPECT(JOB "oclmux report --json r | jq .runs", 0, "2\n", "oclmux: r holds 2 runs*");
}

TEST_IF(several_hosts_come_with_the_accuracy_of_their_clocks, "root")
{
    PRINTS("mock a; for rank in 0 1; do SLURM_PROCID=$rank OCL_RECORD=r unshare -u sh -c "
           "\"hostname node$rank; client begin\"; done; oclmux report r",
           "*2 hosts are aligned by their wall clocks, *  1 on node1\n*");
}

TEST_IF(a_real_job_gets_a_device_for_each_rank_and_one_recording, "real mpi plain")
{
    static const char *const launchers[][2] = {{"openmpi", "--allow-run-as-root --oversubscribe"},
                                               {"mpich", ""}};
    DO("real pocl");
    for (size_t i = 0; i < LENGTH(launchers); i++)
        PRINTS(
            keep_format("rm -rf r; mpicc.%s $SOURCE/../docs/examples/ranks.c -l:libOpenCL.so.1 -o "
                        "ranks;POCL_DEVICES='basic pthread' SLURM_LOCALID=0 mpirun.%s %s -n 3 "
                        "oclmux record -o r --bind rank --device-time -- ./ranks | sort;oclmux "
                        "report --json r | jq -c '[.runs, ([.ranks[].rank] | sort), .findings]'",
                        launchers[i][0], launchers[i][0], launchers[i][1]),
            "rank 0 sees 1 device: basic*\nrank 1 sees 1 device: pthread*\nrank 2 sees 1 device: "
            "basic*\nthe sum is right\n[1,[0,1,2],[]]\n");
}
