//! A value for each function or frame, where a section may use only a few of the document's.

use std::ops::{Index, IndexMut};

const PAGE: usize = 512;

/// Takes time and room only for the pages that are written.
pub struct Paged<T> {
    /// Where each page starts in `values`. The first page there is never written.
    starts: Vec<usize>,
    values: Vec<T>,
}

impl<T: Clone + Default> Paged<T> {
    pub fn new(len: usize) -> Self {
        Self { starts: vec![0; len.div_ceil(PAGE)], values: vec![T::default(); PAGE] }
    }

    /// The indices of the pages that were written, in order, with their values.
    pub fn written(&self) -> impl Iterator<Item = (usize, &T)> {
        let pages = self.starts.iter().enumerate().filter(|page| *page.1 > 0);
        pages.flat_map(|(page, &start)| (page * PAGE..).zip(&self.values[start..start + PAGE]))
    }

    #[cold]
    fn add_page(&mut self, page: usize) {
        self.starts[page] = self.values.len();
        self.values.extend_from_within(..PAGE);
    }
}

impl<T> Index<usize> for Paged<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        &self.values[self.starts[index / PAGE] + index % PAGE]
    }
}

impl<T: Clone + Default> IndexMut<usize> for Paged<T> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        if self.starts[index / PAGE] == 0 {
            self.add_page(index / PAGE);
        }
        &mut self.values[self.starts[index / PAGE] + index % PAGE]
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_as_a_vector_of_defaults() {
        let mut values = super::Paged::new(5000);
        (values[4999], values[3]) = (7, 9);
        assert_eq!([values[0], values[3], values[515], values[4999]], [0, 9, 0, 7]);
        assert_eq!(values.written().filter(|it| *it.1 > 0).collect::<Vec<_>>(), [(3, &9), (4999, &7)]);
    }
}
