/* Where drivers come from, and the settings. */
#include "harness.h"

#define MOCKS_ONLY "unset OCL_ICD_VENDORS; export OCL_DRIVERS='!pocl,!clover,!rusticl,!intel'; "

TEST(sources_come_in_their_order)
{
    DO("for n in path names ini section user conda tree; do driver d/lib$n.so name=$n; done; cp -a "
       "$TREE tree;put .config/oclmux/a.ini '[settings]\\nvendor_path = ~/d/libini.so\\n[driver "
       "s]\\nlibrary = ../../d/libsection.so';put .config/OpenCL/vendors/a.icd $PWD/d/libuser.so; "
       "put conda/etc/OpenCL/vendors/a.icd $PWD/d/libconda.so;put tree/etc/OpenCL/vendors/a.icd "
       "../../../../d/libtree.so");
    PRINTS(MOCKS_ONLY
           "LD_LIBRARY_PATH=tree/lib CONDA_PREFIX=$PWD/conda OCL_VENDOR_PATH=d/libpath.so "
           "OCL_ICD_FILENAMES=$PWD/d/libnames.so client platforms",
           "path\nnames\nini\nsection\nuser\nconda\ntree\n");
    PRINTS("mock a; OCL_VENDOR_PATH=d/libpath.so client platforms", "path\nini\nsection\na\n");
}

TEST(the_older_variables_keep_their_meaning)
{
    PRINTS("mock a; mock b gpus=1; client platforms; OCL_ICD_PLATFORM_SORT=none client platforms",
           "b\na\na\nb\n");
    PRINTS("for v in v/a.icd ./liba.so; do OCL_ICD_VENDORS=$v client platforms; done", "a\na\n");
    PRINTS("OPENCL_VENDOR_PATH=v OCL_ICD_VENDORS=a.icd client platforms; OPENCL_VENDOR_PATH=v "
           "OCL_ICD_VENDORS= client platforms",
           "a\nb\na\n");
    EXPECT("OCL_ICD_ENABLE_TRACE=True client platforms", 0, "b\na\n",
           "*oclmux: a: */liba.so from */v/a.icd: loaded\n*");
    EXPECT("OCL_ICD_DEBUG=7 client platforms", 0, "b\na\n", "*oclmux: trial load: *");
}

TEST(platforms_sort_by_gpus_then_cpus)
{
    PRINTS("mock a cpus=0; mock b cpus=3; mock c gpus=1; mock d gpus=1 cpus=1; mock e cpus=3; "
           "client platforms",
           "d\nc\nb\ne\na\n");
    PRINTS("OCL_HIDE_EMPTY=yes client platforms", "d\nc\nb\ne\n");
}

TEST(one_library_is_one_driver_and_later_copies_are_shadowed)
{
    PRINTS("mock a; ln -s liba.so link.so; put v/again.icd $PWD/link.so; OCL_VENDOR_PATH=v client "
           "platforms",
           "a\n");
    PRINTS("driver new/liba.so.2 name=new; export OCL_VENDOR_PATH=new/liba.so.2; client platforms; "
           "verdicts",
           "new\nliba loaded\na shadowed\n");
    EXPECT("driver new/liba.so.2 open=segv; OCL_VENDOR_PATH=new/liba.so.2 client platforms", 0,
           "a\n", "oclmux: skipped driver liba *");
}

TEST(the_catalogue_finds_a_driver_without_an_icd_file)
{
    DO("driver l/libnvidia-opencl.so.1 name=nvidia gpus=1; driver rocm/lib/libamdocl64.so name=amd "
       "gpus=1");
    PRINTS(MOCKS_ONLY "LD_LIBRARY_PATH=l ROCM_PATH=$PWD/rocm client platforms", "nvidia\namd\n");
    PRINTS(MOCKS_ONLY "driver rocm/lib/libamdocl64.so cpus=0; LD_LIBRARY_PATH=l "
                      "ROCM_PATH=$PWD/rocm client platforms",
           "nvidia\n");
    PRINTS("put v/x.icd libamdocl64.so; ROCM_PATH=$PWD/rocm verdicts; OCL_VENDOR_PATH=l verdicts",
           "amd no-hardware\nnvidia loaded\namd stale-path\n");
}

TEST(drivers_are_chosen_before_they_are_opened)
{
    PRINTS("mock a log=loads; mock b; mock c gpus=1; OCL_DRIVERS='B, c' client platforms; test ! "
           "-e loads",
           "b\nc\n");
    PRINTS("OCL_DRIVERS='![ab]' client platforms; OCL_DRIVERS='b,nvidia' client platforms; test ! "
           "-e loads",
           "c\nb\n");
    EXPECT("OCL_DRIVERS=a,bb client platforms", 0, "a\n",
           "oclmux: OCL_DRIVERS=a,bb: no driver here is called bb; found: a, b, c (see `oclmux "
           "doctor`)\n");
    PRINTS("put .config/oclmux/a.ini '[driver C]\\nenabled = No'; client platforms; OCL_DRIVERS=c "
           "client platforms",
           "a\nb\nc\n");
}

TEST(icd_files_work_as_people_save_them)
{
    PRINTS("driver 'v/a #dir/liba.so' name=a; driver v/libb.so name=b; driver $(printf 'long/%.0s' "
           "{1..100})libc1.so name=c;put v/a.icd '\\xef\\xbb\\xbf# mine\\r\\n\\r\\n  \"a "
           "#dir/liba.so\" \\t\\r\\n\\r\\n'; put v/B.ICD 'libb.so ; beside';put v/c.icd "
           "\"~/$(printf 'long/%.0s' {1..100})libc1.so\\r\"; client platforms",
           "b\na\nc\n");
}

TEST(a_bad_icd_file_costs_only_itself)
{
    DO("mock z; put v/empty.icd '\\n'; put v/stale.icd /no/libx.so; put v/self.icd $LIB; cp $LIB "
       "renamed.so; put v/copy.icd $PWD/renamed.so;mkdir v/folder.icd; mkfifo v/pipe.icd; put "
       "v/text.icd $PWD/v/text.icd; put v/user.icd $BUILT/plugin.so; head -c 2M /dev/zero "
       ">v/huge.icd");
    PRINTS("OCL_LOG=quiet client platforms", "z\n");
    PRINTS("verdicts", "copy is-a-loader\nempty bad-icd-file\nfolder bad-icd-file\nhuge "
                       "bad-icd-file\npipe bad-icd-file\nself is-a-loader\nstale stale-path\ntext "
                       "not-an-icd\nuser not-an-icd\nz loaded\n");
}

TEST(speaks_only_when_the_user_would_miss_something)
{
    PRINTS(MOCKS_ONLY "driver libz.so name=z; put c/etc/OpenCL/vendors/old.icd /no/libx.so; "
                      "CONDA_PREFIX=c OCL_VENDOR_PATH=./libz.so client platforms",
           "z\n");
    EXPECT("mock a error=-6; client platforms", 0, "",
           "oclmux: no OpenCL platform is left (a: it offers no platform) (see `oclmux doctor`)\n");
    PRINTS("mock b; client platforms", "b\n");
    EXPECT("OCL_VENDOR_PATH=nowhere OCL_PROBE=maybe client platforms", 0, "b\n",
           "oclmux: OCL_PROBE=maybe: expected auto|always|never (see `oclmux doctor`)\noclmux: "
           "OCL_VENDOR_PATH: nowhere: No such file or directory (see `oclmux doctor`)\n");
}

TEST(flag_beats_variable_beats_program_beats_ini)
{
    DO("for n in a b c d e f; do mock $n; done; cp -a $TREE tree; put tree/etc/oclmux/t.ini "
       "'[program client]\\ndrivers = a'");
    PRINTS("LD_LIBRARY_PATH=tree/lib client platforms", "a\n");
    PRINTS("put .config/oclmux/1.ini '[settings]\\ndrivers = f'; put .config/oclmux/2.ini "
           "'[settings]\\ndrivers = b';put oclmux.ini '[settings]\\ndrivers = f'; "
           "LD_LIBRARY_PATH=tree/lib client platforms",
           "b\n");
    PRINTS("put .config/oclmux/0.ini '[program cli*]\\ndrivers = c\\n[program other]\\ndrivers = "
           "f'; client platforms",
           "c\n");
    PRINTS("export OCL_DRIVERS=d; client platforms; oclmux run --drivers e client platforms",
           "d\ne\n");
    PRINTS("OCL_CONFIG=oclmux.ini:.config/oclmux client platforms", "f\n");
}

TEST(ini_files_work_as_people_save_them)
{
    PRINTS(
        "long=$(printf 'folder%.0s' {1..40}); name=$(printf 'n%.0s' {1..80}); driver "
        "$long/$long/liba.so name=a; driver libb.so name=b;put .config/oclmux/A.INI "
        "\"\\xef\\xbb\\xbf; mine\\r\\n\\r\\n [ Settings ] # top\\r\\n  Hide-Empty "
        "=\\xc2\\xa0YES\\r\\n\\tVENDOR_PATH: \\${HOME}/$long/$long/liba.so ; far\\r\\n[Driver  "
        "$name]\\r\\nlibrary = '~/libb.so'\";client platforms; OCL_DRIVERS=$name client platforms",
        "a\nb\nb\n");
}

TEST(a_bad_ini_line_is_named_and_the_rest_applies)
{
    EXPECT(
        "mock a; mock b; put x.ini 'log = warn\\n[settings]\\nnonsense\\ndrivrs = a\\nhide_empty = "
        "perhaps\\nrecord = ${NOPE}/r\\n[sttings]\\nx = 1\\n[driver a]\\ncolour = "
        "red\\n[settings\\ndrivers = b'; OCL_CONFIG=x.ini client platforms",
        0, "b\n",
        "oclmux: */x.ini:1: log: this key needs a section*\noclmux: */x.ini:3: expected KEY = "
        "VALUE or [SECTION], not \"nonsense\"*\noclmux: */x.ini:4: drivrs: unknown key*\noclmux: "
        "*/x.ini:5: hide_empty: expected yes or no, not \"perhaps\"*\noclmux: */x.ini:6: record: "
        "the variable NOPE is not set*\noclmux: */x.ini:7: sttings: unknown section*\noclmux: "
        "*/x.ini:10: colour: unknown key*\noclmux: */x.ini:11: a section's name must end with ]*");
    EXPECT("OCL_CONFIG=/dev/zero client platforms", 0, "a\nb\n",
           "oclmux: cannot read /dev/zero: larger than the limit of 1 MiB*");
}

TEST(the_example_ini_and_the_catalogue_are_valid)
{
    PRINTS(
        "mock a; sed 's/^#\\([a-z[]\\)/\\1/' $TREE/etc/oclmux/oclmux.ini >all.ini; mkdir -p "
        "opencl/vendors;ROCM_PATH=/x OCL_CONFIG=all.ini oclmux doctor --json | jq -r "
        "'.settings[].name, (.problems[] | select(test(\"key|expected\")))'",
        "OCL_CONFIG\nOCL_DRIVERS\nOCL_HIDE_EMPTY\nOCL_TRACE\nOCL_ICD_VENDORS\nOCL_VENDOR_PATH\n");
}

TEST(takes_200_drivers_and_refuses_past_the_limit)
{
    PRINTS("for n in {100..299}; do mock $n; done; client platforms | uniq | wc -l; client rig=7",
           "200\n");
    EXPECT("rm v/*; mock a; for n in {1000..1600}; do echo /no/lib$n.so >v/z$n.icd; done; oclmux "
           "doctor --json | jq -r '.problems[]'",
           0, "*more than the limit of 512 drivers*", "");
}

/* A property: the order in which files were made, and so lie in their folder, changes nothing. */
TEST(the_order_on_disk_never_changes_the_list)
{
    for (int round = 0; round < 8; round++) {
        char names[] = "a b c d e f";
        for (size_t i = 5; i > 0; i--) {
            size_t other = (size_t)harness_random(i + 1);
            char kept = names[2 * i];
            names[2 * i] = names[2 * other];
            names[2 * other] = kept;
        }
        PRINTS(keep_format("rm -rf v; mkdir v; for n in %s; do mock $n $(test $n = e && echo "
                           "gpus=1); done; client platforms",
                           names),
               "e\na\nb\nc\nd\nf\n");
    }
}

TEST_IF(a_setuid_program_ignores_variables_and_user_files, "root plain")
{
    DO("own_tree; mock a; driver libsafe.so name=safe; put .config/OpenCL/vendors/a.icd "
       "$PWD/liba.so;put tree/etc/oclmux/admin.ini \"[settings]\\ndrivers = safe, a\\nlog = "
       "quiet\\n[driver safe]\\nlibrary = $PWD/libsafe.so\";put .config/oclmux/a.ini "
       "'[settings]\\ntrace = 1'; chmod -R a+rX .");
    EXPECT("as_nobody ./client platforms", 0, "safe\na\n", "clGetPlatformIDs*");
    PRINTS("chmod u+s client; OCL_VENDOR_PATH=v OCL_TRACE_FILE=t OCL_RECORD=r "
           "OPENCL_LAYERS=$BUILT/layer.so as_nobody ./client platforms; ! ls t r 2>/dev/null",
           "safe\n");
}

TEST_IF(another_users_files_beside_a_lone_library_are_ignored, "root")
{
    PRINTS("mock a; mock b; mkdir lone; cp $LIB lone; put etc/oclmux/a.ini '[settings]\\ndrivers = "
           "b'; export LD_LIBRARY_PATH=lone;client platforms; chown -R 65534 etc; client platforms",
           "b\na\nb\n");
}

TEST_IF(a_user_without_root_runs_a_driver_from_home, "root real plain")
{
    DO("own_tree; put .config/OpenCL/vendors/mine.icd liboclgrind-rt-icd.so; chown -R 65534 .");
    PRINTS("unset OCL_ICD_VENDORS; OCL_DRIVERS=mine as_nobody ./client platforms begin compute end",
           "Oclgrind\n");
}

TEST_IF(input_past_a_limit_is_refused_in_little_memory, "plain")
{
    EXPECT("mock a; truncate -s 20G big.ini v/big.icd; ulimit -v 60000; OCL_CONFIG=big.ini client "
           "platforms",
           0, "a\n",
           "oclmux: cannot read */big.ini: larger than the limit*\noclmux: skipped driver big "
           "*larger than the limit*");
    EXPECT("mkdir r; truncate -s 20G r/a.oclmux; ulimit -v 60000; oclmux report r", 1, "",
           "*holds no recording that can be read\n");
}
