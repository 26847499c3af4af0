; PASSES: dxil-split-aggregates,adce
; EXECUTE
target triple = "dxil-pc-shadermodel6.6-library"

; CHECK: define i32 @fibonacci
; NOT: insertvalue
; NOT: extractvalue
; CHECK: ret i32
define i32 @fibonacci(i32 %x) {
entry:
  %limit = and i32 %x, 7
  %start = insertvalue { i32, [2 x i32] } { i32 0, [2 x i32] [i32 1, i32 poison] }, i32 %x, 1, 1
  br label %loop
loop:
  %state = phi { i32, [2 x i32] } [ %start, %entry ], [ %next, %loop ]
  %i = extractvalue { i32, [2 x i32] } %state, 0
  %pair = extractvalue { i32, [2 x i32] } %state, 1
  %a = extractvalue [2 x i32] %pair, 0
  %b = extractvalue [2 x i32] %pair, 1
  %sum = add i32 %a, %b
  %shifted = insertvalue [2 x i32] %pair, i32 %b, 0
  %summed = insertvalue [2 x i32] %shifted, i32 %sum, 1
  %odd = trunc i32 %sum to i1
  %chosen = select i1 %odd, [2 x i32] %summed, [2 x i32] %shifted
  %i.next = add i32 %i, 1
  %counted = insertvalue { i32, [2 x i32] } %state, i32 %i.next, 0
  %next = insertvalue { i32, [2 x i32] } %counted, [2 x i32] %chosen, 1
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %loop, label %done
done:
  %result = extractvalue { i32, [2 x i32] } %next, 1, 1
  ret i32 %result
}
