package engine

const blockSize = 32

// A backlog is a [fifo] for items that can pile up without bound. It keeps them
// in blocks, so it never copies them to grow, and shrinks as they leave.
type backlog[T any] struct {
	blocks      fifo[*[blockSize]T]
	head, count uint // head is within the first block
}

func (q *backlog[T]) len() int { return int(q.count) }

// at returns the i-th oldest item.
func (q *backlog[T]) at(i int) *T {
	place := q.head + uint(i)
	return &(*q.blocks.at(int(place / blockSize)))[place%blockSize]
}

func (q *backlog[T]) push(v T) {
	if (q.head+q.count)%blockSize == 0 {
		q.blocks.push(new([blockSize]T))
	}
	*q.at(q.len()) = v
	q.count++
}

func (q *backlog[T]) pop() (v T) {
	oldest := q.at(0)
	v, *oldest = *oldest, v
	q.count--
	q.head++
	if q.head == blockSize {
		q.blocks.pop()
		q.head = 0
	}
	return v
}

// remove takes out the i-th oldest item, and keeps the order of the others.
func (q *backlog[T]) remove(i int) T {
	for ; i > 0; i-- {
		*q.at(i), *q.at(i - 1) = *q.at(i - 1), *q.at(i)
	}
	return q.pop()
}
