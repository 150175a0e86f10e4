// Put before a reducer's source.
class reducer;

const wmr::detail::entry_points wmr::detail::program = {
    wmr::detail::create<reducer>, wmr::detail::call_reduce<reducer>, wmr::detail::destroy<reducer>};
