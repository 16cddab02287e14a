/// Sums saturate; the document warns if that can happen.
pub fn sum(values: impl IntoIterator<Item = i64>) -> i64 {
    let sum: i128 = values.into_iter().map(i128::from).sum();
    sum.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

#[inline]
pub fn add_to(sum: &mut i64, value: i64) {
    *sum = sum.saturating_add(value);
}

#[inline]
pub fn add_each(sums: &mut [i64], values: &[i64]) {
    sums.iter_mut().zip(values).for_each(|(sum, &value)| add_to(sum, value));
}
