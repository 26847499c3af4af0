; A front end keeps each variable in memory.
; mem2reg turns %best into SSA values, with a
; phi where two of its assignments meet.
define i32 @larger(i32 %a, i32 %b) {
entry:
  %best = alloca i32
  store i32 %a, ptr %best
  %beaten = icmp sgt i32 %b, %a
  br i1 %beaten, label %replace, label %done

replace:
  store i32 %b, ptr %best
  br label %done

done:
  %result = load i32, ptr %best
  ret i32 %result
}
