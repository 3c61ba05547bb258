(GRAFT_STYLES=>{"use strict";(()=>{})();
})("");
