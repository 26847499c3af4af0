const SIMPLIFY_CFG = 'simplifycfg<switch-range-to-icmp>';

/** Turns a front end's stack slots into values and tidies up, so that later passes see the real computation. */
const CLEAN_UP = ['simplifycfg', 'sroa', 'early-cse', 'instcombine', SIMPLIFY_CFG];

/** Callees are weighed once they are tidy. Inlining exposes more stack slots, so the clean-up follows again. */
const INLINE = ['inline', 'globaldce', 'infer-address-spaces'];

const SIMPLIFY = ['jump-threading', SIMPLIFY_CFG, 'instcombine', 'reassociate'];

/** Rotation makes a body sure to run, so that loads can leave it. Unrolling gives `sroa` constant indices. */
const LOOPS = ['loop-rotate', 'licm', SIMPLIFY_CFG, 'instcombine', 'indvars', 'loop-deletion', 'loop-unroll', 'sroa'];

const REMOVE_REDUNDANCY = ['gvn', 'sccp', 'instcombine', 'jump-threading', 'dse', 'adce'];

const FINISH = ['simplifycfg<switch-range-to-icmp;hoist-common-insts;sink-common-insts>', 'instcombine', 'early-cse'];

/** `default<O2>`, in `-passes=` syntax. */
export const O2_PIPELINE = [CLEAN_UP, INLINE, CLEAN_UP, SIMPLIFY, LOOPS, REMOVE_REDUNDANCY, FINISH].flat().join(',');
