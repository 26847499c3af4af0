import type { ModulePass } from '../../../pass/pass.ts';
import { correctResourceNames } from './intrinsic-names.ts';
import { makePointersOpaque } from './opaque-pointers.ts';

/** A step from modern IR towards DXIL. It sees only opaque pointers, and never a module that is DXIL already. */
export function loweringPass(pass: Omit<ModulePass, 'unit'>): ModulePass {
  return {
    ...pass,
    unit: 'module',
    run(module, context) {
      if (module.dialect === 'dxc') {
        context.missed("Left alone, because the module is in DXC's dialect and needs no lowering");
        return;
      }
      if (module.dialect === 'typed') {
        makePointersOpaque(module);
        context.remark('Made every pointer a ptr, as LLVM does on reading typed pointers');
      }
      module.hasModernSpelling = true;
      correctResourceNames(module);
      pass.run(module, context);
    },
  };
}
