; A thread on an Intel GPU must end with a
; message, and unreachable sends none. IGC turns
; it into a return, and drops the blocks that
; the entry cannot reach.
define spir_kernel void @checked(ptr addrspace(1) %out, i32 %index) {
entry:
  %valid = icmp ult i32 %index, 1000000
  br i1 %valid, label %write, label %impossible

write:
  store i32 %index, ptr addrspace(1) %out
  ret void

impossible:
  unreachable

orphan:
  br label %write
}
