# Each lane counts the steps from its own
# number down to 1, or gives up at the limit.
      x = lane + 1
      steps = 0
test: if x == 1 goto done
      if steps >= limit goto done
      t = x % 2
      if t == 0 goto even
      t = 3 * x
      x = t + 1
      goto next
even: x = x / 2
next: steps = steps + 1
      goto test
done: return steps
