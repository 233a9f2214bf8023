/* Exports, routing, and drivers' faulty tables. */
#include "api/constants.h"
#include "harness.h"

#define VERSIONED "nm -D --defined-only $1 | awk '$2 == \"T\" { print $3 }' | sort"

TEST_IF(exports_those_of_both_loaders_and_nothing_else, "plain")
{
    PRINTS("exports() { " VERSIONED
           "; }; exports $LIB >ours; wc -l <ours;exports $(ldconfig -p | awk '/libOpenCL.so.1 /{ "
           "print $NF; exit }') | comm -23 - ours;grep -v '^cl.*@@OPENCL_' ours; grep 3.1 ours; nm "
           "-D --defined-only $LIB | grep -vc ' [TA] ' || true",
           "134\nclGetKernelSuggestedLocalWorkSize@@OPENCL_3.1\n0\n");
    PRINTS("readelf -d $LIB | grep NEEDED | grep -v -e libc.so -e libdl.so -e libpthread.so -e "
           "ld-linux | wc -l",
           "0\n");
}

TEST(every_call_reaches_its_own_driver)
{
    DO("mock a; mock b icd2; mock c");
    DO("client every_call=0 every_call=1 every_call=2");
}

TEST(null_handles_give_the_code_of_their_type)
{
    PRINTS("client null_handles", "124\n");
    PRINTS("mock a; client platforms null_handles bad_platforms", "a\n124\n");
}

TEST(a_null_platform_is_the_default)
{
    PRINTS("mock a; mock b; client default_platform", "a\n");
    PRINTS("OCL_ICD_DEFAULT_PLATFORM=1 client default_platform other_routes", "b\nb-0\n*");
    EXPECT("OCL_ICD_DEFAULT_PLATFORM=2 client default_platform", 0, "\n",
           "oclmux: OCL_ICD_DEFAULT_PLATFORM=2: the last platform is number 1*");
}

TEST(an_empty_slot_is_an_invalid_operation)
{
    PRINTS("mock a hole=46; client every_call=0", "clFlush -59\n");
    DO("mock a hole=136 named=clGetKernelSubGroupInfoKHR; client every_call=0");
}

TEST(garbage_after_a_short_table_is_not_called)
{
    const char *missing =
        "clCreateBufferWithProperties -59\nclCreateImageWithProperties "
        "-59\nclSetContextDestructorCallback -59\nclGetKernelSuggestedLocalWorkSize -59\n";
    PRINTS("mock a version=2.1 slots=146; client every_call=0", missing);
    PRINTS("mock a version=2.1 slots=146 edge; client every_call=0", missing);
}

TEST(the_newest_slot_needs_a_promise_or_a_name)
{
    PRINTS("mock a version=1.2; client every_call=0", "clGetKernelSuggestedLocalWorkSize -59\n");
    PRINTS("mock a hole=149; client every_call=0", "clGetKernelSuggestedLocalWorkSize -59\n");
    DO("mock a version=3.0 named=clGetKernelSuggestedLocalWorkSize; client every_call=0");
    DO("mock a hole=149 named=clGetKernelSuggestedLocalWorkSizeKHR; client every_call=0");
}

TEST(a_slot_bound_to_the_loader_does_not_recurse)
{
    DO("mock a bound=clRetainContext; client every_call=0");
    PRINTS("mock a bound=clFlush; client every_call=0", "clFlush -59\n");
}

TEST(icd2_platforms_have_their_own_functions)
{
    PRINTS("mock a icd2 platforms=2; client every_call=0 every_call=1", "clFlush -59\n");
    PRINTS("mock a icd2=half; mock b; client platforms", "b\n");
}

TEST(a_driver_may_have_several_tables)
{
    DO("mock a two_tables; mock b two_tables; client rig=0 rig=1");
}

TEST(lookups_try_each_driver_with_the_suffix)
{
    DO("mock a suffix=TWIN; mock b suffix=TWIN offers=clOnlyInBTWIN; mock c offers=clOddKHR");
    PRINTS(
        "client lookup=clOnlyInBTWIN lookup=clOddKHR lookup=clCreateFromGLBuffer lookup=clFinish",
        "1 0\n0 0\n1 1\n0 0\n");
    PRINTS("client lookup=clIcdGetPlatformIDsKHR lookup=clIcdSetPlatformDispatchDataKHR",
           "0 1\n0 0\n");
    PRINTS("client loader_info", "OpenCL 3.1\n" PACKAGE_VERSION "\noclmux\n*\n");
}

TEST(layers_chain_with_either_entry_point)
{
    DO("mock a; cp $BUILT/layer.so inner.so; cp $BUILT/legacy.so middle.so; cp $BUILT/layer.so "
       "outer.so;put layers/1.lay '../inner.so\\r\\n'");
    PRINTS("OPENCL_LAYER_PATH=layers OPENCL_LAYERS=./middle.so:./outer.so:./inner.so client "
           "at_exit rig=0",
           "inner.so: clInitLayerWithProperties with 1 platforms\nmiddle.so: clInitLayer with 1 "
           "platforms\nouter.so: clInitLayerWithProperties with 1 platforms\nouter.so: "
           "clFinish\nmiddle.so: clFinish\ninner.so: clFinish\nouter.so: clDeinitLayer with 1 "
           "platforms\ninner.so: clDeinitLayer with 1 platforms\nmiddle.so: clFinish\nlate\n");
    PRINTS("OCL_ICD_FORCE_LEGACY_TERMINATION=1 OPENCL_LAYERS=./inner.so client platforms",
           "inner.so: clInitLayer with 1 platforms\na\n");
    EXPECT("OPENCL_LAYERS=./liba.so client platforms", 0, "a\n",
           "oclmux: skipped layer ./liba.so: it lacks clGetLayerInfo*");
}

TEST(constants_are_sorted_for_their_search)
{
    for (const struct api_constant *each = api_constants; each < api_constants + api_constant_count;
         each++) {
        ck_assert_ptr_eq(api_constant(each->type, each->value), each);
        ck_assert_uint_lt(strnlen(each->name, sizeof each->name), sizeof each->name);
    }
}

TEST_IF(real_drivers_run_a_kernel_side_by_side, "real")
{
    PRINTS("real pocl mesa rusticl oclgrind; RUSTICL_ENABLE=llvmpipe LP_CL=1 saxpy | grep -c "
           "'results are right'",
           "4\n");
    PRINTS("OCL_DRIVERS=oclgrind client new_queue newest_call", "-59\n");
}

TEST_IF(run_reaches_a_program_however_it_finds_the_library, "plain")
{
    DO("mock a; mkdir other; cp $(ldconfig -p | awk '/libOpenCL.so.1 /{ print $NF; exit }') other; "
       "ln -s libOpenCL.so.1 other/libOpenCL.so");
    PRINTS("LD_LIBRARY_PATH=other LD_PRELOAD=$LIB opener libOpenCL.so 1", "1 */stage/*");
    PRINTS("for name in libOpenCL.so libOpenCL.so.1 $PWD/other/libOpenCL.so.1; do "
           "LD_LIBRARY_PATH=other oclmux run opener $name 1; done | grep -c /stage/",
           "3\n");
    PRINTS("cp -a $TREE 'a b'; 'a b/bin/oclmux' run opener libOpenCL.so 1", "1 */a b/*");
}

TEST_IF(run_leaves_other_libraries_and_a_driver_called_libopencl_alone, "plain")
{
    PRINTS("driver clvk/libOpenCL.so.1 name=clvk; OCL_VENDOR_PATH=clvk/libOpenCL.so.1 oclmux run "
           "client platforms",
           "clvk\n");
    PRINTS("mock a; cp $BUILT/opener .; patchelf --set-rpath $BUILT opener; oclmux run ./opener "
           "plugin.so 1",
           "constructor: 1\n*");
}
