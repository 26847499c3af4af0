; A branch on a constant, a block that only
; forwards, and an if small enough to become a
; select. simplifycfg leaves one block.
define i32 @magnitude(i32 %x) {
entry:
  br i1 true, label %test, label %never

never:
  br label %done

test:
  %negative = icmp slt i32 %x, 0
  br i1 %negative, label %negate, label %forward

negate:
  %negated = sub i32 0, %x
  br label %done

forward:
  br label %done

done:
  %result = phi i32 [ 0, %never ], [ %negated, %negate ], [ %x, %forward ]
  ret i32 %result
}
