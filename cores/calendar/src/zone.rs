//! From a wall clock's reading back to a time, in a zone whose clocks jump.

/// Shorter than any stretch of summer or winter time on record.
const STRIDE: i64 = 601_200;
/// How far to look for the other kind of time: over seven years each way, as glibc does.
const STRIDES: i64 = 381;

/// How a zone's clocks stand to UTC at some time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Offset {
    /// East of Greenwich.
    pub seconds: i32,
    /// Whether this is daylight saving time.
    pub is_dst: bool,
}

/// A local time, which may occur once, twice or never.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WallClock {
    /// The reading, counted as if it were UTC's.
    pub seconds: i64,
    /// Whether the clock is known to show daylight saving time.
    pub is_dst: Option<bool>,
    /// Seconds that have passed since the reading.
    pub elapsed: i32,
}

impl WallClock {
    /// The time that `mktime` returns in the zone where `offset_at` holds.
    pub fn time(self, mut offset_at: impl FnMut(i64) -> Offset) -> i64 {
        let (time, found) = self.settle(&mut offset_at);
        let time = match (self.is_dst, found) {
            (Some(wanted), Some(found)) if wanted != found.is_dst => {
                // The clock was not changed: borrow the offset of the nearest time of its kind.
                let nearby = (1..=STRIDES).flat_map(|count| [-count, count]);
                let mut offsets =
                    nearby.map(|count| offset_at(time.saturating_add(count * STRIDE)));
                match offsets.find(|offset| offset.is_dst == wanted) {
                    Some(offset) => self.at(offset),
                    None => time.saturating_add(if wanted { -3600 } else { 3600 }),
                }
            }
            _ => time,
        };
        time.saturating_add(self.elapsed.into())
    }

    fn at(self, offset: Offset) -> i64 {
        self.seconds.saturating_sub(offset.seconds.into())
    }

    /// A time with this reading and its offset, or for a reading that the clocks skip, a time alone.
    fn settle(self, offset_at: &mut impl FnMut(i64) -> Offset) -> (i64, Option<Offset>) {
        let mut guess = offset_at(self.seconds);
        let mut other = guess;
        for _ in 0..3 {
            let actual = offset_at(self.at(guess));
            if actual.seconds == guess.seconds {
                return (self.at(actual), Some(actual));
            }
            (guess, other) = (actual, guess);
        }
        // The guesses alternate. The clock is taken to be the kind it claims, or else standard time.
        let wanted = self.is_dst.unwrap_or(false);
        let rank = |offset: Offset| (offset.is_dst != wanted, offset.seconds);
        (self.at(if rank(guess) < rank(other) { guess } else { other }), None)
    }
}
