/*
 * What the libraries refer to, but this program never calls. A function that is set to abort() here
 * is not linked, nor is what only it needs. A name that a library lacks does no harm.
 * After each link, check-unused fails the build if something new could call one.
 */
EXTERN(abort)

/* Only exceptions and cancelled threads unwind the stack, and this program has neither. */
SECTIONS
{
    /DISCARD/ : { *.a:*(.eh_frame .gcc_except_table) */obj/*.o(.eh_frame) }
}
INSERT BEFORE .text;
_Unwind_ForcedUnwind = abort;
_Unwind_GetCFA = abort;
_Unwind_Resume = abort;
__gcc_personality_v0 = abort;

/* glibc's list of users, which glob() reads only if it is given the flag GLOB_TILDE. */
__getlogin_r = abort;
__getpwnam_r = abort;

/* Its DNS client. */
__res_iclose = abort;
__res_vinit = abort;

/*
 * Its loader of shared libraries, which converts character sets for iconv() and wide characters.
 * A clock's locale is read from data files, and needs no loader.
 */
__libc_dlclose = abort;
__libc_dlopen_mode = abort;
__libc_dlsym = abort;
__nptl_change_stack_perm = abort;
_dl_make_stacks_executable = abort;

/* Its streams of wide characters, and scanf()'s long double. */
__strtold_internal = abort;
__vfwprintf_internal = abort;

/* libjpeg's output with a palette, and its coarser way of enlarging the colour planes. */
jinit_1pass_quantizer = abort;
jinit_2pass_quantizer = abort;
jinit_merged_upsampler = abort;
jsimd_h2v1_merged_upsample_neon = abort;
jsimd_h2v1_extbgr_merged_upsample_neon = abort;
jsimd_h2v1_extbgrx_merged_upsample_neon = abort;
jsimd_h2v1_extrgb_merged_upsample_neon = abort;
jsimd_h2v1_extrgbx_merged_upsample_neon = abort;
jsimd_h2v1_extxbgr_merged_upsample_neon = abort;
jsimd_h2v1_extxrgb_merged_upsample_neon = abort;
jsimd_h2v2_merged_upsample_neon = abort;
jsimd_h2v2_extbgr_merged_upsample_neon = abort;
jsimd_h2v2_extbgrx_merged_upsample_neon = abort;
jsimd_h2v2_extrgb_merged_upsample_neon = abort;
jsimd_h2v2_extrgbx_merged_upsample_neon = abort;
jsimd_h2v2_extxbgr_merged_upsample_neon = abort;
jsimd_h2v2_extxrgb_merged_upsample_neon = abort;

/* Its encoder's NEON functions, which are named in one file with the decoder's. */
jsimd_rgb_gray_convert_neon = abort;
jsimd_extbgr_gray_convert_neon = abort;
jsimd_extbgrx_gray_convert_neon = abort;
jsimd_extrgb_gray_convert_neon = abort;
jsimd_extrgbx_gray_convert_neon = abort;
jsimd_extxbgr_gray_convert_neon = abort;
jsimd_extxrgb_gray_convert_neon = abort;
jsimd_rgb_ycc_convert_neon = abort;
jsimd_extbgr_ycc_convert_neon = abort;
jsimd_extbgrx_ycc_convert_neon = abort;
jsimd_extrgb_ycc_convert_neon = abort;
jsimd_extrgbx_ycc_convert_neon = abort;
jsimd_extxbgr_ycc_convert_neon = abort;
jsimd_extxrgb_ycc_convert_neon = abort;
jsimd_encode_mcu_AC_first_prepare_neon = abort;
jsimd_encode_mcu_AC_refine_prepare_neon = abort;
jsimd_huff_encode_one_block_neon = abort;
