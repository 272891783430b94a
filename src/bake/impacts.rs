//! The impacts of a whole shot, as one list.

use super::baked::Bake;
use super::object::Impact;

impl Bake {
    /// Every simulated impact within the shot's range, in the order of the output's frames. Two simulated balls or props that
    /// meet have one each, and those of one instant are in the order of the shot's objects.
    ///
    /// ```
    /// let impacts = trundle::bake(&trundle::Shot::example("throw")?)?.impacts();
    /// assert_eq!((&*impacts[0].object, &*impacts[0].with), ("Ball", "floor"));
    /// assert!(impacts[0].speed > impacts[1].speed);
    /// # Ok::<(), trundle::Error>(())
    /// ```
    pub fn impacts(&self) -> Vec<Impact> {
        // The camera that follows the cuts comes after the shot's own objects, and hits nothing itself.
        let own = self.objects().take(self.unwarped.len());
        let mut impacts: Vec<Impact> = own.flat_map(|object| object.impacts()).chain(self.impacts_of_props()).collect();
        impacts.sort_by(|a, b| a.frame.total_cmp(&b.frame));
        impacts
    }
}
