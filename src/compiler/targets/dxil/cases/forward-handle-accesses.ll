; PASSES: dxil-forward-handle-accesses
; REMARK: Forwarded the handle in @buffer to 1 load
target triple = "dxil-pc-shadermodel6.6-library"

@buffer = internal global target("dx.RawBuffer", i32, 1, 0) poison

; CHECK: define void @bind()
; NOT: store
define void @bind() {
  %made = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, i1 false, ptr null)
  store target("dx.RawBuffer", i32, 1, 0) %made, ptr @buffer
  ret void
}

; CHECK: define i32 @count()
; NEXT: @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_i32_1_0t(i32 0, i32 3,
; NEXT: @llvm.dx.resource.updatecounter(target("dx.RawBuffer", i32, 1, 0) %1, i8 1)
define i32 @count() {
  %this.addr = alloca ptr
  store ptr @buffer, ptr %this.addr
  %this = load ptr, ptr %this.addr
  %handle = load target("dx.RawBuffer", i32, 1, 0), ptr %this
  %old = call i32 @llvm.dx.resource.updatecounter(target("dx.RawBuffer", i32, 1, 0) %handle, i8 1)
  ret i32 %old
}
