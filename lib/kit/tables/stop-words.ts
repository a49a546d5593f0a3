/** Words of grammar and of asking, which say nothing about a subject. */
const COMMON = `a about an and any anything are as at be best by can class classes code could course
  courses cover covers do does find first for from get good have how i in is it its level like look
  looking me module modules my need new now of offer on one or our own please s search should show
  some something study subject take teach teaches tell that the their them there they this time to
  up want was way we what when where which who why will with would you your`;

export const STOP_WORDS = new Set(COMMON.split(/\s+/));
