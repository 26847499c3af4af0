; %doubled is made in the loop and used after
; it. lcssa gives it a phi at the exit, so that
; passes that change the loop have only that one
; use to mend.
define i32 @round_up(i8 %limit) {
entry:
  %wide = zext i8 %limit to i32
  br label %loop

loop:
  %power = phi i32 [ 1, %entry ], [ %doubled, %loop ]
  %doubled = shl i32 %power, 1
  %again = icmp ult i32 %doubled, %wide
  br i1 %again, label %loop, label %done

done:
  %mask = sub i32 %doubled, 1
  ret i32 %mask
}
