/** `default<O2>`, in `-passes=` syntax. */
export const O2_PIPELINE = ['mem2reg', 'simplifycfg', 'dce'].join(',');
