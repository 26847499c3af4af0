; Each lane counts the bits in its number, so
; lanes leave the loop at different times. The
; annotations collect the lanes that have left
; in a mask, and the wave goes round until that
; mask holds them all.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @bit_length(ptr addrspace(1) %data) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %n = load i32, ptr addrspace(1) %slot
  br label %loop

loop:
  %rest = phi i32 [ %n, %entry ], [ %shifted, %loop ]
  %count = phi i32 [ 0, %entry ], [ %more, %loop ]
  %shifted = lshr i32 %rest, 1
  %more = add i32 %count, 1
  %finished = icmp eq i32 %shifted, 0
  br i1 %finished, label %done, label %loop

done:
  store i32 %more, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
