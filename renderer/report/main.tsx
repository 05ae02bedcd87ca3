// The script of report.html.
import '../ui/theme.css';
import '../ui/controls.css';
import { createRoot } from 'react-dom/client';
import { Report } from './Report.tsx';
import './report.css';

createRoot(document.getElementById('root')!).render(<Report />);
