; The GPU has no jump tables for lanes that
; disagree. lower-switch turns the switch into a
; binary search of two-way branches.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @blend(ptr addrspace(1) %data) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %n = load i32, ptr addrspace(1) %slot
  %mode = and i32 %lane, 7
  switch i32 %mode, label %done [
    i32 1, label %lighten
    i32 2, label %lighten
    i32 5, label %invert
  ]

lighten:
  %lighter = add i32 %n, 16
  br label %done

invert:
  %inverse = xor i32 %n, 255
  br label %done

done:
  %result = phi i32 [ %n, %entry ], [ %lighter, %lighten ], [ %inverse, %invert ]
  store i32 %result, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
