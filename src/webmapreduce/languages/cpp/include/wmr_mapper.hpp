// Put before a mapper's source.
class mapper;

const wmr::detail::entry_points wmr::detail::program = {
    wmr::detail::create<mapper>, wmr::detail::call_map<mapper>, wmr::detail::destroy<mapper>};
